package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/updrift/updrift/inventory"
)

const clusterCategory = "Cluster"

// inventoryFlags are spelled as Ansible spells them.
func inventoryFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{Name: "inventory", Aliases: []string{"i"}, Category: clusterCategory, TakesFile: true, KeepSpace: true,
			Usage: "read the Ansible inventory at `PATH`; it may be repeated"},
		&cli.StringSliceFlag{Name: "extra-vars", Aliases: []string{"e"}, Category: clusterCategory, KeepSpace: true,
			Usage: "set `KEY=VALUE`, or JSON, or @FILE, as for ansible-playbook"},
		&cli.StringFlag{Name: "limit", Aliases: []string{"l"}, Category: clusterCategory, Usage: "run only on the hosts that match `PATTERN`"},
		&cli.StringSliceFlag{Name: "vault-password-file", Category: clusterCategory, TakesFile: true, KeepSpace: true,
			EnvVars: []string{"ANSIBLE_VAULT_PASSWORD_FILE"}, Usage: "open vaults with the password in `FILE`"},
	}
}

func hostsFlag() cli.Flag {
	return &cli.StringFlag{Name: "hosts", Category: clusterCategory, TakesFile: true, Usage: "read the hosts' captures from `DIR`, one for each inventory name"}
}

// loadHosts reads the captures under --hosts. Where some are missing, it points
// out those under other names, such as short ones.
func loadHosts(c *cli.Context, names []string) (map[string]*inventory.Host, error) {
	dir := c.String("hosts")
	hosts, err := inventory.LoadHosts(dir, names)
	missing := slices.IndexFunc(names, func(name string) bool { return hosts[name] == nil })
	if err != nil || missing < 0 {
		return hosts, err
	}
	others, err := inventory.HostNames(dir)
	if at := slices.IndexFunc(others, func(name string) bool { return hosts[name] == nil && !slices.Contains(names, name) }); at >= 0 {
		warn(c, fmt.Sprintf("%s has no capture of %s, and its %q is no host's name; "+
			"give each capture its host's inventory name, as NAME/ or NAME.txt", dir, names[missing], others[at]))
	}
	return hosts, err
}

// loadInventory reads what inventoryFlags name.
func loadInventory(c *cli.Context) (*inventory.Inventory, error) {
	return openInventory(c, inventoryOptions(c))
}

func inventoryOptions(c *cli.Context) inventory.Options {
	return inventory.Options{
		Sources: c.StringSlice("inventory"), ExtraVars: c.StringSlice("extra-vars"),
		VaultPasswordFiles: c.StringSlice("vault-password-file"), Limit: c.String("limit"),
	}
}

func openInventory(c *cli.Context, o inventory.Options) (*inventory.Inventory, error) {
	inv, err := inventory.Load(o)
	if err != nil {
		return nil, err
	}
	for _, warning := range inv.Warnings() {
		warn(c, warning)
	}
	return inv, nil
}
