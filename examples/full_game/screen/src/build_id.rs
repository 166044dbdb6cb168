/// What a host and its browser build must agree on. The build carries these bytes, so a host can look for them.
pub const BUILD_ID: &str = concat!("wwm ", env!("CARGO_PKG_VERSION"), ", protocol 1, simulation 1, phone 1.");

#[cfg(test)]
mod tests {
    use wwm_game_sim::{MazeProtocol, SIMULATION_VERSION};
    use wwm_netproto::Protocol;

    #[test]
    fn it_names_the_current_versions() {
        let protocol = MazeProtocol::VERSION;
        let phone = crate::phone::VERSION;
        assert!(
            super::BUILD_ID
                .ends_with(&format!("protocol {protocol}, simulation {SIMULATION_VERSION}, phone {phone}."))
        );
    }
}
