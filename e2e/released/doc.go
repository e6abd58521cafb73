// Package released tests that today's operators carry on from the objects that a release stored.
//
// testdata/0.1.0 was captured once, and is never edited. The binaries and charts
// of commit 35c94da ran on a local API server, with the other projects' real
// CRDs, until each object was in the state that it is named after. For those in
// the namespace mid-step, a proxy kept the next write back. The binaries were
// then killed, and their objects and inputs read back. Only the resource
// versions, and the capturing program's own managedFields, were left out. The
// private keys are that throwaway cluster's.
//
// A test puts the objects straight into etcd, because names and records hold
// hashes of UIDs. It moves their timestamps, so that they have the age that it
// needs, and then installs today's chart over them. Certificates cannot be
// moved, so they were issued for 50 years or more.
package released
