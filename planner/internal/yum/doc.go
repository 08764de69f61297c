// Package yum predicts one transaction as yum 3.4.3 on RHEL and CentOS 7 resolves
// it, and records the reason for each change. It does no I/O beyond asking a
// repository for its file lists.
//
// yum is not a solver. The command's arguments put entries into a transaction:
// builds that come in, and installed packages that leave. Then a loop repairs what
// those break, greedily, and without going back or remembering what was asked for.
//
// Each pass of the loop looks at the entries added since the last one. A build that
// comes in may need something that the host will lack: a provider is chosen from
// the pool, which is what the repositories show after excludes and locks. A package
// that leaves may take away something that another needs: that other is updated to
// its newest build, or removed if the loss is a removal. The newest build often
// needs newer siblings, and these evict the builds that the user pinned. When passes
// find nothing more to do, required paths are checked, then conflicts and obsoletes,
// and any repair starts the passes again. One need that cannot be met fails the run.
//
// After the loop, old kernels are retired, --skip-broken drops what failed, and the
// protections of multilib and of listed packages apply. Last, rpm checks the plan,
// and now and then refuses it or carries it out differently.
//
// In a few places yum follows the order of a hash table. Where such a place offers
// a real choice, the transaction is resolved again under other orders, and flagged
// if it ends differently.
//
// Several rules here are faults of yum's, kept on purpose. Comments name the function
// of yum that has them. "yum would fail" is a Result; an error is updrift's own.
package yum
