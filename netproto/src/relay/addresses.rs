//! Which of this machine's addresses a phone is likeliest to reach.

use std::net::{IpAddr, Ipv4Addr};
use std::path::Path;

/// Parts of the names of VPNs, containers and virtual machines.
const VIRTUAL: &str = "docker br- bridge veth virbr vmnet vmware vbox virtual wsl tun tap wg tailscale zt zerotier \
    vpn ppp ipsec cni lxc lxd podman awdl llw nordlynx mullvad proton warp hamachi wireguard";
const WIRELESS: [&str; 4] = ["wl", "wi-fi", "wifi", "en0"];

/// The addresses at which a listener on `bound` can be reached, best first. Never empty.
pub(super) fn candidates(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    // Only Linux shows its routes and devices in files. Elsewhere these are empty, and the other signs decide.
    let routes = std::fs::read_to_string("/proc/net/route").unwrap_or_default();
    let routed = default_routes(&routes);
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let adapters = interfaces.iter().filter(|interface| interface.is_oper_up()).filter_map(|interface| {
        let if_addrs::IfAddr::V4(v4) = &interface.addr else { return None };
        let is_tun = Path::new("/sys/class/net").join(&interface.name).join("tun_flags").exists();
        Some(Adapter {
            name: &interface.name,
            address: v4.ip,
            // A network with no room for a phone beside its gateway is a tunnel too.
            is_tunnel: interface.is_p2p() || is_tun || v4.prefixlen >= 30,
            has_default_route: routed.contains(&interface.name.as_str()),
        })
    });
    ranked(adapters)
}

#[derive(Clone, Copy, Debug)]
struct Adapter<'a> {
    name: &'a str,
    address: Ipv4Addr,
    is_tunnel: bool,
    has_default_route: bool,
}

/// The interfaces that have a default route, in a table as Linux prints it.
fn default_routes(table: &str) -> Vec<&str> {
    let rows = table.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let interface = |row: Vec<_>| match row[..] {
        [name, "00000000", _, _, _, _, _, "00000000", ..] => Some(name),
        _ => None,
    };
    rows.filter_map(interface).collect()
}

/// A real network with a default route is the one that the phone shares. A VPN often takes the default route,
/// so the kind of adapter counts first.
///
/// IPv4 only: home networks all have it, and IPv6 addresses rotate, which would renew the certificate.
fn ranked<'a>(adapters: impl Iterator<Item = Adapter<'a>>) -> Vec<IpAddr> {
    let mut usable: Vec<_> = adapters
        .filter(|adapter| !adapter.address.is_loopback() && !adapter.address.is_link_local())
        .collect();
    usable.sort_by_cached_key(|&Adapter { name, address, is_tunnel, has_default_route }| {
        let name = name.to_lowercase();
        let is_virtual = is_tunnel || VIRTUAL.split_whitespace().any(|part| name.contains(part));
        let is_wired = !WIRELESS.iter().any(|start| name.starts_with(start));
        (is_virtual, is_tunnel, !has_default_route, is_wired, !address.is_private(), address)
    });
    let addresses: Vec<IpAddr> = usable.into_iter().map(|adapter| adapter.address.into()).collect();
    if addresses.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { addresses }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn adapter<'a>(name: &'a str, address: &str) -> Adapter<'a> {
        Adapter { name, address: address.parse().unwrap(), is_tunnel: false, has_default_route: false }
    }

    fn rank(interfaces: &[(&str, &str)]) -> Vec<String> {
        let adapters = interfaces.iter().map(|(name, address)| adapter(name, address));
        ranked(adapters).iter().map(IpAddr::to_string).collect()
    }

    #[test]
    fn the_default_route_counts_unless_it_is_a_tunnel() {
        let table = "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\n\
                     office\t00000000\t00000000\t0001\t0\t0\t50\t00000000\t0\n\
                     eth1\t00000000\t0101A8C0\t0003\t0\t0\t100\t00000000\t0\n\
                     eth0\t0000000A\t00000000\t0001\t0\t0\t100\t00FFFFFF\t0\n";
        assert_eq!(default_routes(table), ["office", "eth1"]);
        let adapters = [
            Adapter { is_tunnel: true, has_default_route: true, ..adapter("office", "10.0.0.2") },
            adapter("eth0", "10.0.0.5"),
            Adapter { has_default_route: true, ..adapter("eth1", "192.168.1.9") },
        ];
        assert_eq!(ranked(adapters.into_iter()), [2, 1, 0].map(|index| IpAddr::V4(adapters[index].address)));
    }

    #[test]
    fn wi_fi_comes_before_cable_and_both_before_virtual_networks() {
        let interfaces = [
            ("lo", "127.0.0.1"),
            ("docker0", "172.17.0.1"),
            ("tailscale0", "100.64.0.7"),
            ("eth0", "10.0.0.5"),
            ("eth1", "169.254.3.4"),
            ("wlp3s0", "192.168.1.20"),
        ];
        assert_eq!(rank(&interfaces), ["192.168.1.20", "10.0.0.5", "172.17.0.1", "100.64.0.7"]);
        assert_eq!(rank(&[("vEthernet (WSL)", "172.20.0.1"), ("Ethernet", "192.168.0.9")])[0], "192.168.0.9");
        assert_eq!(rank(&[("lo", "127.0.0.1")]), ["127.0.0.1"]);
    }
}
