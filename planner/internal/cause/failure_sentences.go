package cause

import "fmt"

//exhaustive:ignore // Sentence looks in each table
var failureSentences = map[Kind]sentence{
	Duplicate: func(c Cause, _ []string) string {
		return fmt.Sprintf("The host has a duplicate: both %s and %s are installed, as an interrupted run leaves them.", Exactly(c.Package), c.Other.EVR())
	},
	Withholds: func(c Cause, _ []string) string {
		if c.Package.IsZero() || c.Need == "" {
			return Hold(c.Build).Sentence()
		}
		return fmt.Sprintf("%s requires %s, but %s", c.Package.Name(), c.Need, Hold(c.Build).Sentence())
	},
	NoSuchBuild: func(c Cause, _ []string) string {
		return fmt.Sprintf("No repository has %s%s.", c.Need, newest(c.Other))
	},
	JumpFails: func(_ Cause, who []string) string { return mustMove(who) + ", which it then cannot install." },
	EpochWins: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s in repository %s has a higher epoch, so it counts as newer than the %s that the run needs.", Exactly(c.Package), c.Repo, c.Other.EVR())
	},
	Supplanted: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s obsoletes what gives %s, which %s requires.", from(c.Other, c.Repo), c.Need, Build(c.Package))
	},
	NeedLost: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s no longer gives %s, which the installed %s requires.", from(c.Other, c.Repo), c.Need, Build(c.Package))
	},
	RivalTaken: func(c Cause, who []string) string {
		return fmt.Sprintf("Yum takes %s because of %s, and does not go back when %s requires %s.", Build(c.Other), who[0], Build(c.Package), c.Need)
	},
	NeedUnmet: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s requires %s, which no repository has%s.", from(c.Package, c.Repo), c.Need, newest(c.Other))
	},
	Incompatible: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s conflicts with %s, and the run needs both.", from(c.Package, c.Repo), Build(c.Other))
	},
	BestFails: func(c Cause, _ []string) string {
		return fmt.Sprintf("%s is the best build and cannot be installed, and with best=1 dnf takes no other.", from(c.Package, c.Repo))
	},
}
