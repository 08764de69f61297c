// Package inventory reads what a cluster is today: Ansible's groups and
// variables ([Load]), each host's packages and settings of yum or dnf
// ([LoadHosts]), the live nodes ([LoadNodes]), and the user's own upgrade steps
// ([LoadRecipe]). [Collect] has Ansible capture the hosts.
//
// Inventories are read as ansible-core 2.14 reads them, but nothing in them is
// run: no inventory script, plugin, password script or lookup. What cannot be
// known without running something is reported as unknown, never guessed.
package inventory
