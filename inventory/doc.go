// Package inventory reads what a cluster is today: Ansible's groups and
// variables ([Load]), each host's packages and yum settings ([LoadHosts]), the
// live nodes ([LoadNodes]), and the user's own upgrade steps ([LoadRecipe]).
//
// Inventories are read as ansible-core 2.14 reads them, but nothing is ever
// run: no inventory script, plugin, password script or lookup. What cannot be
// known without running something is reported as unknown, never guessed.
package inventory
