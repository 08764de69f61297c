package ansible

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/text"
	"github.com/updrift/updrift/repo"
)

// config is those of Ansible's settings that change what an inventory says.
type config struct {
	ignoredEndings  []string // nil for Ansible's own
	ignoredPatterns []*regexp.Regexp
}

// setting is an option's value, and where it comes from.
type setting struct {
	value string
	at    repo.Position
}

// configOptions holds the environment variable of each, which wins over the file.
var configOptions = map[string]string{
	"hash_behaviour": "ANSIBLE_HASH_BEHAVIOUR", "precedence": "ANSIBLE_PRECEDENCE",
	"inventory_ignore_extensions": "ANSIBLE_INVENTORY_IGNORE", "inventory_ignore_patterns": "ANSIBLE_INVENTORY_IGNORE_REGEX",
}

const defaultPrecedence = "all_inventory groups_inventory all_plugins_inventory all_plugins_play groups_plugins_inventory groups_plugins_play"

// configure takes the settings that Ansible would, if it were run here.
func (inv *Inventory) configure() error {
	settings, err := inv.readConfig(configFile())
	if err != nil {
		return err
	}
	for option, variable := range configOptions {
		if value := os.Getenv(variable); value != "" {
			settings[option] = setting{value, repo.Position{File: "$" + variable}}
		}
	}
	list := func(option string) []string { return nonBlank(strings.Split(settings[option].value, ",")) }
	switch s := settings["hash_behaviour"]; s.value {
	case "", "replace":
	case "merge":
		inv.merger.on = true
	default:
		return fmt.Errorf("%s: hash_behaviour must be replace or merge", s.at)
	}
	if s, ok := settings["precedence"]; ok && strings.Join(list("precedence"), " ") != defaultPrecedence {
		return fmt.Errorf("%s: another precedence of variables is not modelled; %s, with this setting out of force", s.at, exportAdvice)
	}
	if _, ok := settings["inventory_ignore_extensions"]; ok {
		inv.config.ignoredEndings = append([]string{}, list("inventory_ignore_extensions")...)
	}
	for _, pattern := range list("inventory_ignore_patterns") {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return fmt.Errorf("%s: inventory_ignore_patterns: %w", settings["inventory_ignore_patterns"].at, err)
		}
		inv.config.ignoredPatterns = append(inv.config.ignoredPatterns, re)
	}
	return nil
}

// configFile returns the first ansible.cfg in Ansible's order, or "".
func configFile() string {
	var candidates []string
	if named := os.Getenv("ANSIBLE_CONFIG"); named != "" {
		candidates = append(candidates, named, filepath.Join(named, "ansible.cfg"))
	}
	// Ansible does not trust a directory that anybody can write to.
	if here, err := os.Stat("."); err == nil && here.Mode()&0o002 == 0 {
		candidates = append(candidates, "ansible.cfg")
	}
	if home, err := os.UserHomeDir(); err == nil {
		candidates = append(candidates, filepath.Join(home, ".ansible.cfg"))
	}
	for _, path := range append(candidates, "/etc/ansible/ansible.cfg") {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path
		}
	}
	return ""
}

var (
	configSection = regexp.MustCompile(`^\s*\[([^]]+)\]`)
	configOption  = regexp.MustCompile(`^\s*(\w+)\s*[=:]\s*(.*?)\s*(?:\s;.*)?$`)
)

// readConfig counts the file among the inputs only if it has a say.
func (inv *Inventory) readConfig(path string) (map[string]setting, error) {
	settings := map[string]setting{}
	if path == "" {
		return settings, nil
	}
	raw, file, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	at, section := repo.Position{File: path}, ""
	for line := range strings.Lines(text.Decode(raw)) {
		at.Line++
		if m := configSection.FindStringSubmatch(line); m != nil {
			section = m[1]
		} else if m := configOption.FindStringSubmatch(strings.TrimRight(line, "\r\n")); m != nil {
			option := strings.ToLower(m[1])
			if section == "inventory" && strings.HasPrefix(option, "ignore_") {
				option = "inventory_" + option
			} else if section != "defaults" {
				continue
			}
			if configOptions[option] != "" {
				settings[option] = setting{strings.Trim(m[2], `"'`), at}
			}
		}
	}
	if len(settings) > 0 {
		inv.Files = append(inv.Files, file)
	}
	return settings, nil
}

var (
	neverInventory = regexp.MustCompile(`^\.|^(host_vars|group_vars|vars_plugins)$`)
	// The ansible.cfg of openshift-ansible has its own list, with which Ansible reads these backups.
	backupEndings = []string{"~", ".bak", ".orig"}
	// The last two are from that list. Without it, Ansible fails to parse such a file, and goes on.
	defaultEndings = slices.Concat(backupEndings, strings.Fields(".pyc .pyo .swp .rpm .md .txt .rst .ini .cfg .retry .crt secrets.py"))
)

// wantsInDirectory reports whether Ansible reads an entry of an inventory directory.
func (inv *Inventory) wantsInDirectory(path string, isDir bool) bool {
	name, endings := filepath.Base(path), inv.config.ignoredEndings
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
	}
	if endings == nil {
		endings = defaultEndings
	}
	switch at := (repo.Position{File: path}); {
	case neverInventory.MatchString(name) || slices.ContainsFunc(inv.config.ignoredPatterns, func(re *regexp.Regexp) bool { return re.MatchString(name) }):
	case !endsIn(endings):
		if endsIn(backupEndings) {
			inv.warn(at, "this backup is read, as Ansible's settings say; it may override the file that it is a copy of")
		}
		return true
	case isDir:
	case filepath.Ext(name) == ".ini":
		inv.warn(at, "skipped, as Ansible skips *.ini in an inventory directory; name it with -i or drop the extension")
	case inv.config.ignoredEndings == nil && endsIn(backupEndings):
		inv.warn(at, "skipped, but under openshift-ansible's ansible.cfg this backup is read, and may win; move it away, or set ANSIBLE_CONFIG")
	}
	return false
}
