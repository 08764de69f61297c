package ansible

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/updrift/updrift/inventory/internal/value"
	"github.com/updrift/updrift/inventory/internal/yamldoc"
	"github.com/updrift/updrift/repo"
)

const exportAdvice = "save the output of `ansible-inventory -i SOURCE --list` and give that file"

var (
	// How a file that is meant as YAML or JSON begins.
	documentStart = regexp.MustCompile(`\A(\s*#.*\n)*\s*(---|\{\s*["}]|[^\s\[=]+:(\s|\z))`)
)

// Load reads the sources in order, then the variables beside them, then the extra variables.
func Load(sources, extraVars, passwordFiles []string) (*Inventory, error) {
	if len(sources) == 0 {
		return nil, errors.New("no inventory was given")
	}
	inv := newInventory()
	if err := inv.configure(); err != nil {
		return nil, err
	}
	for _, path := range passwordFiles {
		if err := inv.readPassword(path); err != nil {
			return nil, err
		}
	}
	var dirs []string
	for _, path := range sources {
		dir, err := inv.readSource(path)
		if err != nil {
			return nil, err
		}
		if dir != "" {
			dirs = append(dirs, dir)
		}
	}
	if err := inv.reconcile(); err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(sources, ", "), err)
	}
	if len(inv.hosts) == 0 {
		inv.warn(repo.Position{File: strings.Join(sources, ", ")}, "the inventory has no hosts")
	}
	if err := inv.stack(dirs); err != nil {
		return nil, err
	}
	for _, option := range extraVars {
		if err := inv.readExtra(option); err != nil {
			return nil, err
		}
	}
	return inv, nil
}

// readSource reads one -i, and returns the directory in which its group_vars would be.
func (inv *Inventory) readSource(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, ","):
		return "", inv.readHostList(path)
	case err != nil:
		return "", pathFirst(err)
	case !info.IsDir():
		return filepath.Dir(path), inv.readFile(path)
	}
	files, err := listFiles(path, 0, inv.wantsInDirectory)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: the directory holds no inventory file (Ansible skips *.ini, *.cfg, *.txt and backups there); name the file itself", path)
	}
	for i := 0; i < len(files) && err == nil; i++ {
		err = inv.readFile(files[i])
	}
	return path, err
}

// listFiles returns the wanted files under dir in name order, following links as Ansible does.
func listFiles(dir string, depth int, wanted func(path string, isDir bool) bool) ([]string, error) {
	// Less than the links that the system follows, so that a loop of them is refused and not cut short.
	const maxDirDepth = 20
	if depth > maxDirDepth {
		return nil, fmt.Errorf("%s: directories are nested deeper than the limit of %d levels", dir, maxDirDepth)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, pathFirst(err)
	}
	var files []string
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		info, err := os.Stat(path)
		switch {
		case err != nil || !wanted(path, info.IsDir()):
		case info.IsDir():
			below, err := listFiles(path, depth+1, wanted)
			if err != nil {
				return nil, err
			}
			files = append(files, below...)
		case info.Mode().IsRegular():
			files = append(files, path)
		}
	}
	return files, nil
}

func (inv *Inventory) readHostList(list string) error {
	for name := range strings.SplitSeq(list, ",") {
		if name = trim(name); name == "" {
			continue
		}
		address, port, _ := splitAddress(name)
		if err := inv.addHost(inv.groups["ungrouped"], address, port, nil, repo.Position{File: "-i"}); err != nil {
			return err
		}
	}
	return nil
}

func (inv *Inventory) readFile(path string) error {
	src, _, err := inv.open(path)
	switch {
	case err != nil:
		return err
	case isProgram(path, src.text):
		return fmt.Errorf("%s: this is an inventory script, which updrift does not run; %s", path, exportAdvice)
	case filepath.Ext(path) == ".toml":
		return fmt.Errorf("%s: TOML inventories are not read; %s", path, exportAdvice)
	}
	return inv.readText(src)
}

func hasDocumentExtension(path string) bool {
	return slices.Contains([]string{"", ".yml", ".yaml", ".json"}, filepath.Ext(strings.TrimLeft(filepath.Base(path), ".")))
}

// readText tries YAML, if the file's name allows it, and then INI, as Ansible does.
func (inv *Inventory) readText(src source) error {
	meantAsDocument := documentStart.MatchString(src.text)
	var documentErr error
	// A saved export is no source to Ansible, so its name is free.
	if hasDocumentExtension(src.name) || meantAsDocument && strings.Contains(src.text, `"_meta"`) {
		doc, err := yamldoc.Parse(src.name, src.text)
		switch {
		case err == nil && doc.Root.Kind() == value.Map:
			inv.warnOfDocument(src, doc)
			return treeReader{inv, src}.read(doc.Root)
		case err == nil:
			err = yamldoc.Errorf(src.name, value.Line(doc.Root), "a YAML inventory must be a mapping of groups")
		case meantAsDocument && errors.Is(err, yamldoc.ErrLimit):
			return err
		}
		documentErr = err
	}
	inv.warnOfEncoding(src)
	err := inv.readINI(src)
	if err != nil && documentErr != nil && meantAsDocument {
		return documentErr
	}
	return err
}
