package annotation

// TopologyOwned marks an object that Cluster API's topology controller writes from a ClusterClass.
const TopologyOwned Label = "topology.cluster.x-k8s.io/owned"
