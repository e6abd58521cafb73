# How many objects are reconciled at once.
# @schema {minimum: 1, maximum: 1024}
workers: 32
# Act only in these namespaces, which must exist. The chart then grants Roles
# there in place of cluster-wide rights to namespaced kinds. Empty is all.
# @schema {items: {type: string, maxLength: 63, pattern: "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}}
watchNamespaces: []
# Act only on objects of the main kind that match this label selector, such as
# `shard=east`. Releases with different selectors or namespaces have different Leases.
watchLabelSelector: ""
# Log each write as a diff instead of making it. The chart then grants no right
# to write, except to a Lease that the real release does not use.
dryRun: false
