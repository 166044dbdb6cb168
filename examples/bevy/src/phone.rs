//! A QR code in the corner of the view, and the stick of the phone that scans it.

use bevy::image::ImageSampler;
use bevy::light::NotShadowCaster;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use wwm_netproto::relay::{Join, Peer, PeerEvent, QrCode, Relay, RelayOptions, Role};
use wwm_tilt_input::Tilt;

#[derive(Resource)]
pub struct Phone {
    /// From -1 to 1, to the right and forward.
    pub stick: Vec2,
    tilt: Tilt,
    relay: Relay,
    peer: SyncCell<Peer>,
}

/// `WWM_LISTEN` names another address for the relay than port 8443 of this machine.
pub fn start(mut commands: Commands) -> Result {
    let mut options = RelayOptions::default();
    if let Ok(address) = std::env::var("WWM_LISTEN") {
        options.listen = address.parse()?;
    }
    let relay = Relay::start(options)?;
    let peer = SyncCell::new(relay.peer(Role::Screen, Join::New, || {})?);
    commands.insert_resource(Phone { stick: Vec2::ZERO, tilt: Tilt::default(), relay, peer });
    Ok(())
}

pub fn listen(mut phone: ResMut<Phone>, time: Res<Time<Real>>, mut commands: Commands) {
    while let Some(event) = phone.peer.get().poll_event() {
        match event {
            PeerEvent::Ready(seat) => {
                commands.run_system_cached_with(show_code, seat.link(&phone.relay.urls()[0]))
            }
            PeerEvent::Present(_) => phone.tilt = Tilt::default(),
            PeerEvent::Message(_, text) => {
                if let Ok(message) = serde_json::from_str(&text) {
                    phone.tilt.receive(time.elapsed(), message);
                }
            }
            _ => {}
        }
    }
    let stick = phone.tilt.update(time.elapsed());
    phone.stick = Vec2::new(stick.x, stick.y);
}

fn show_code(
    In(link): In<String>,
    camera: Single<Entity, With<Camera>>,
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    println!("To steer with a phone, scan the code or open {link}");
    let code = QrCode::new(&link)?;
    let image = Image {
        sampler: ImageSampler::nearest(),
        ..crate::maze::image([code.size() as u32; 2], code.to_rgba())
    };
    commands.entity(*camera).despawn_children().with_child((
        Mesh3d(meshes.add(Rectangle::from_length(0.2))),
        MeshMaterial3d(materials.add(StandardMaterial { unlit: true, ..images.add(image).into() })),
        Transform::from_xyz(0.6, 0.28, -1.0),
        NotShadowCaster,
    ));
    Ok(())
}
