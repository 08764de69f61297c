package dnf

import (
	"maps"
	"slices"
	"sync"

	"github.com/updrift/updrift/planner/internal/dnf/solv"
	"github.com/updrift/updrift/planner/internal/dnf/streams"
	"github.com/updrift/updrift/planner/internal/errata"
	"github.com/updrift/updrift/repo/index"
)

// stock is a list of enabled repositories, with all that hosts which use it can share.
type stock struct {
	*solv.Catalog
	byForm  map[form][]int
	byGlob  map[string][]int
	modules map[string]*streams.Catalog // by the host's part in them
	filters map[*streams.Active]map[int]*streams.Build
	errata  func() (errata.Catalog, error)
}

// maxStocks bounds the memory of a search for fixes, which makes repositories up.
const maxStocks = 24

// stockOf returns the stock of some sources, and keeps the most recently used first.
func (m *manager) stockOf(s solv.Sources) *stock {
	at := slices.IndexFunc(m.stocks, func(known *stock) bool {
		return known.PrimaryFilesOnly == s.PrimaryFilesOnly && slices.Equal(known.Arches, s.Arches) && slices.Equal(known.Others, s.Others) &&
			slices.EqualFunc(known.Repos, s.Repos, func(a, b solv.Repo) bool {
				return a.Content == b.Content && a.Priority == b.Priority && a.Cost == b.Cost && maps.Equal(a.Withdrawn, b.Withdrawn)
			})
	})
	if at < 0 {
		at, m.stocks = min(len(m.stocks), maxStocks-1), append(m.stocks[:min(len(m.stocks), maxStocks-1)], newStock(s))
	}
	found := m.stocks[at]
	copy(m.stocks[1:at+1], m.stocks)
	m.stocks[0] = found
	return found
}

func newStock(s solv.Sources) *stock {
	return &stock{
		Catalog: solv.NewCatalog(s), byForm: map[form][]int{}, byGlob: map[string][]int{},
		modules: map[string]*streams.Catalog{}, filters: map[*streams.Active]map[int]*streams.Build{},
		errata: sync.OnceValues(func() (errata.Catalog, error) {
			var repos []*index.Repository
			for _, r := range s.Repos {
				repos = append(repos, r.Content)
			}
			return errata.Load(repos)
		}),
	}
}

// matching returns the numbers of the packages that a form matches.
func (s *stock) matching(f form) []int {
	numbers, known := s.byForm[f]
	if !known {
		numbers = s.Collect(func(r *index.Repository) []index.Package { return f.in(r.Index()) })
		s.byForm[f] = numbers
	}
	return numbers
}

// spelled returns the numbers of the packages whose whole NEVRA a glob matches.
func (s *stock) spelled(pattern string) []int {
	numbers, known := s.byGlob[pattern]
	if !known {
		numbers = s.Collect(func(r *index.Repository) []index.Package { return spelledIn(r.Index(), pattern) })
		s.byGlob[pattern] = numbers
	}
	return numbers
}
