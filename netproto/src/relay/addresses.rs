//! Which of this machine's addresses a phone is likeliest to reach.

use std::net::{IpAddr, Ipv4Addr};

/// Parts of the names of VPNs, containers and virtual machines.
const VIRTUAL: &str = "docker br- bridge veth virbr vmnet vmware vbox virtual wsl tun tap wg tailscale zt zerotier \
    vpn ppp ipsec cni lxc lxd podman awdl llw";
const WIRELESS: [&str; 4] = ["wl", "wi-fi", "wifi", "en0"];

/// The addresses at which a listener on `bound` can be reached, best first. Never empty.
pub(super) fn candidates(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let up = interfaces.iter().filter(|interface| interface.is_oper_up());
    ranked(up.map(|interface| (interface.name.as_str(), interface.ip())))
}

/// IPv4 only: home networks all have it, and IPv6 addresses rotate, which would renew the certificate.
fn ranked<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    let mut usable: Vec<_> = interfaces
        .filter_map(|(name, address)| match address {
            IpAddr::V4(v4) if !v4.is_loopback() && !v4.is_link_local() => {
                let name = name.to_lowercase();
                let is_virtual = VIRTUAL.split(' ').any(|part| name.contains(part));
                let is_wired = !WIRELESS.iter().any(|start| name.starts_with(start));
                Some(((is_virtual, is_wired, !v4.is_private()), address))
            }
            _ => None,
        })
        .collect();
    usable.sort_unstable();
    let addresses: Vec<_> = usable.into_iter().map(|(_, address)| address).collect();
    if addresses.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { addresses }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rank(interfaces: &[(&str, &str)]) -> Vec<String> {
        let parsed = interfaces.iter().map(|(name, address)| (*name, address.parse().unwrap()));
        ranked(parsed).iter().map(IpAddr::to_string).collect()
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
            ("wlp3s0", "fe80::1"),
        ];
        assert_eq!(rank(&interfaces), ["192.168.1.20", "10.0.0.5", "172.17.0.1", "100.64.0.7"]);
        assert_eq!(rank(&[("vEthernet (WSL)", "172.20.0.1"), ("Ethernet", "192.168.0.9")])[0], "192.168.0.9");
        assert_eq!(rank(&[("lo", "127.0.0.1")]), ["127.0.0.1"]);
    }
}
