//! Marbles shove one another off a crumbling arena. `README.md` says in which order to read this.

mod arena;
mod host;
mod phones;
mod picture;
mod player;
mod protocol;
mod window;

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use wgpu::{Adapter, Device, Instance, Queue, Surface};
use wwm_netproto::{RigidBody, websocket::Hub};
use wwm_render::Offscreen;

use crate::{host::Host, phones::Phones, player::Player};

/// Between two updates of the host and its bots.
const PAUSE: Duration = Duration::from_millis(8);

/// Marbles shove one another off a crumbling arena.
#[derive(clap::Parser)]
struct Options {
    /// How many marbles the computer steers. There are eight seats.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=8))]
    bots: u8,
    /// Let other machines join, on this address.
    #[arg(long, num_args = 0..=1, default_value = "127.0.0.1:0", default_missing_value = "0.0.0.0:4780")]
    host: SocketAddr,
    /// Join the host at this address, such as 192.168.1.20:4780.
    #[arg(long, conflicts_with_all = ["host", "bots", "headless"])]
    join: Option<String>,
    /// The address that phones connect to.
    #[arg(long)]
    listen: Option<SocketAddr>,
    /// Let the bots play one bout without a window.
    #[arg(long)]
    headless: bool,
    /// Print the result as JSON.
    #[arg(long, requires = "headless")]
    json: bool,
    /// Save a picture of the bout as this PNG file.
    #[arg(long, requires = "headless")]
    shot: Option<std::path::PathBuf>,
    /// Lose this share of the packets, from 0 to 0.5.
    #[arg(long, default_value_t = 0.0)]
    loss: f32,
}

fn main() -> Result<()> {
    let options = <Options as clap::Parser>::parse();
    ensure!((0.0..=0.5).contains(&options.loss), "--loss must be from 0 to 0.5");
    if let Some(address) = options.join {
        return window::run(Player::join(&address, options.loss)?, Phones::start(options.listen, address)?);
    }
    let mut hub = Hub::new(|| {});
    let address = hub.listen(options.host).with_context(|| format!("cannot listen on {}", options.host))?;
    hub.listen_webtransport(address).with_context(|| format!("cannot take datagrams on {address}"))?;
    let address = address.to_string().replace("0.0.0.0", "127.0.0.1");
    let join = |_| Player::join(&address, options.loss);
    let mut host = Host::new(hub)?;
    let mut bots = (0..options.bots).map(join).collect::<Result<Vec<_>>>()?;
    if options.headless {
        return play_one_bout(host, bots, &options);
    }
    // The host has a thread of its own, so that a slow window does not hold up the others.
    let started = std::time::Instant::now();
    let mut serve = move || update(&mut host, &mut bots, started.elapsed()).inspect_err(|e| eprintln!("{e}"));
    std::thread::spawn(move || while serve().is_ok() {});
    window::run(join(0)?, Phones::start(options.listen, address)?)
}

fn update(host: &mut Host, bots: &mut [Player], now: Duration) -> Result<()> {
    std::thread::sleep(PAUSE);
    host.update(now)?;
    bots.iter_mut().try_for_each(|bot| bot.update(now, bot.bot_input().unwrap_or_default()))
}

/// The clock counts updates, so a busy machine only makes the bout take longer.
fn play_one_bout(mut host: Host, mut bots: Vec<Player>, options: &Options) -> Result<()> {
    ensure!(bots.len() >= 2, "a bout without a window needs at least two bots");
    let mut shot = options.shot.as_ref();
    let mut now = Duration::ZERO;
    while host.standings.winner.is_none() || host.frame.tick() < host.arena.bout.end + 120 {
        now += PAUSE;
        ensure!(now.as_secs() < 180, "the bout did not end");
        update(&mut host, &mut bots, now)?;
        let is_time = host.standings.winner.is_some() || bots[0].seconds() > 9.5;
        let Some(path) = shot.take_if(|_| is_time) else { continue };
        let (_, device, queue) = open_gpu(&Instance::default(), None)?;
        let target = Offscreen::new(&device, &queue, [1280, 720])?;
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut picture = picture::Picture::new(&device, &queue, Offscreen::FORMAT)?;
        picture.draw(&mut encoder, target.view(), &bots[0], None, 0.0)?;
        image::save_buffer(path, &target.finish(encoder)?, 1280, 720, image::ColorType::Rgba8)?;
    }
    let gap = |(a, b): (RigidBody, RigidBody)| Vec3::from(a.position).distance(b.position.into());
    let sees_truth = |bot: &Player| host.frame.bodies().zip(bot.frame.bodies()).all(|pair| gap(pair) < 0.1);
    let agree = bots.iter().all(|it| it.standings == host.standings && it.seconds() > 0.0 && sees_truth(it));
    let winner = host.standings.winner.unwrap_or_default();
    let seconds = host.arena.bout.seconds_at(u32::MAX);
    match options.json {
        true => println!(r#"{{"winner": {winner}, "seconds": {seconds:.1}, "clients_agree": {agree}}}"#),
        false => println!("Seat {winner} wins after {seconds:.1} s. Clients agree with the host: {agree}."),
    }
    Ok(())
}

fn open_gpu(instance: &Instance, surface: Option<&Surface<'_>>) -> Result<(Adapter, Device, Queue)> {
    let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
    let adapter = pollster::block_on(instance.request_adapter(&options))?;
    let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
    Ok((adapter, device, queue))
}
