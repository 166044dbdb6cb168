//! Snapshots and ordered effect lists for authoritative game servers.
