// Package repo reads, fetches and caches the metadata of package repositories
// ([Load]), freezes it in snapshots ([WriteSnapshot]), and asks registries about
// images ([NewRegistry]).
package repo
