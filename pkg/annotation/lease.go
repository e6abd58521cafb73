package annotation

// Keys on an operator's Lease, which repeat the flags that choose its shard.
const (
	WatchNamespaces    Key = "fleetops.dev/watch-namespaces"
	WatchLabelSelector Key = "fleetops.dev/watch-label-selector"
)
