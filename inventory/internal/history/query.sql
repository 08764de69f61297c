WITH done AS (
  SELECT item_id, action, reason, trans_id * 2 + (action = 8) AS age
  FROM trans_item JOIN trans ON trans.id = trans_id
  WHERE trans.state = 1 AND action NOT IN (3, 5, 7, 10)
), packages AS (
  SELECT name, arch, reason, action, max(age) FROM done JOIN rpm USING (item_id) GROUP BY name, arch
), grps AS (
  SELECT item_id, groupid AS id, name, pkg_types, action, max(age) FROM done JOIN comps_group USING (item_id) GROUP BY groupid
), envs AS (
  SELECT item_id, environmentid AS id, name, pkg_types, action, max(age) FROM done JOIN comps_environment USING (item_id) GROUP BY environmentid
)
SELECT 'reason ' || name || ' ' || arch || ' ' ||
  CASE reason WHEN 1 THEN 'dependency' WHEN 2 THEN 'user' WHEN 4 THEN 'weak-dependency' WHEN 5 THEN 'group' ELSE 'unknown' END
  FROM packages WHERE action != 8
UNION ALL SELECT 'group ' || id || ' ' || pkg_types || ' ' || name FROM grps WHERE action != 8
UNION ALL SELECT 'environment ' || id || ' ' || pkg_types || ' ' || name FROM envs WHERE action != 8
UNION ALL SELECT 'group-member ' || grps.id || ' ' || installed || ' ' || m.name
  FROM grps JOIN comps_group_package AS m ON group_id = item_id WHERE action != 8
UNION ALL SELECT 'environment-member ' || envs.id || ' ' || installed || ' ' || groupid
  FROM envs JOIN comps_environment_group ON environment_id = item_id WHERE action != 8
ORDER BY 1
