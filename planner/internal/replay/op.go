package replay

import "strings"

// Op is one package operation. Equal operations compare equal.
type Op struct {
	kind opKind
	// words holds the arguments, joined so that an Op can be a map key.
	words string
}

type opKind uint8

const (
	opYum opKind = iota
	opStrictYum
	opPresent
	opLatest
	opAbsent
	opExclude
	opUnexclude
)

const separator = "\x00"

func newOp(kind opKind, words []string) Op { return Op{kind, strings.Join(words, separator)} }

func (o Op) args() []string {
	if o.words == "" {
		return nil
	}
	return strings.Split(o.words, separator)
}

// Yum is a literal yum command, without the leading "yum".
func Yum(args ...string) Op { return newOp(opYum, args) }

// StrictYum is a yum command whose task also fails on any line
// "No package ... available", although yum exits 0.
func StrictYum(args ...string) Op { return newOp(opStrictYum, args) }

// Present is Ansible's yum module with state=present.
func Present(specs ...string) Op { return newOp(opPresent, specs) }

// Latest is Ansible's yum module with state=latest.
func Latest(specs ...string) Op { return newOp(opLatest, specs) }

// Absent is Ansible's yum module with state=absent.
func Absent(specs ...string) Op { return newOp(opAbsent, specs) }

// Exclude adds words to the exclude= line of yum.conf.
func Exclude(words ...string) Op { return newOp(opExclude, words) }

// Unexclude takes words out of the exclude= line of yum.conf.
func Unexclude(words ...string) Op { return newOp(opUnexclude, words) }
