//! A client that the autopilot steers at 60 frames a second. It sends stamped inputs as the game does, but simulates
//! nothing, so that one core runs hundreds.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use glam::Vec3;
use tokio::net::TcpSocket;
use tokio::time::{Instant, timeout_at};
use tokio_rustls::TlsConnector;
use tokio_tungstenite::client_async_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use wwm_game_sim::{Autopilot, Command, PreparedStage, Role, RoomRequest, Session, TICK_RATE};
use wwm_maze_core::Stage;
use wwm_netproto::Motion;

const FRAME_RATE: u32 = 60;

/// What all players share.
pub(crate) struct Crowd {
    tls: TlsConnector,
    course: OnceLock<Arc<PreparedStage>>,
    /// Players who have the stage.
    pub seated: AtomicUsize,
    /// Players with a number below this get ready.
    pub started: AtomicUsize,
    /// Bytes of payload.
    pub received: AtomicUsize,
    /// Messages to the host.
    pub sent: AtomicUsize,
    /// The time from each motion frame to the player's next.
    pub frame_gaps: Mutex<Vec<Duration>>,
}

impl Crowd {
    pub(crate) fn new(tls: TlsConnector) -> Self {
        let (course, seated, started, received, sent, frame_gaps) = Default::default();
        Self { tls, course, seated, started, received, sent, frame_gaps }
    }
}

struct Player {
    session: Session,
    number: usize,
    is_ready: bool,
    pilot: Option<Autopilot>,
    /// The latest motion, carried on to now, and the tick that it arrived with.
    guess: (Motion, u32),
    input: Command,
}

impl Player {
    fn frame(&mut self, crowd: &Crowd, now: Duration) -> Option<()> {
        self.session.advance(now, 0.0).unwrap();
        if let Some(transfer) = self.session.take_transfer() {
            let read = || PreparedStage::new(&Stage::from_json(&transfer.stage).unwrap()).unwrap().into();
            crowd.course.get_or_init(read);
            crowd.seated.fetch_add(1, Relaxed);
        }
        if !self.is_ready && self.number < crowd.started.load(Relaxed) {
            self.is_ready = self.session.request(RoomRequest::role(Role::Ready));
        }
        let input_tick = self.session.client().input_tick(now)? as u32;
        let (latest, (motion, arrived)) = (self.session.client().latest_motion()?, &mut self.guess);
        if std::mem::replace(arrived, latest.tick) != latest.tick {
            motion.clone_from(latest);
        }
        motion.tick += TICK_RATE / FRAME_RATE;
        for body in &mut motion.bodies {
            body.position =
                (Vec3::from(body.position) + Vec3::from(body.velocity) / FRAME_RATE as f32).into();
        }
        let (seat, course) = (self.session.lobby()?.seat?, crowd.course.get()?);
        let pilot = self.pilot.get_or_insert_with(|| Autopilot::new(Arc::clone(course), seat as usize));
        let state = self.session.state()?;
        self.input = pilot.steer(state, motion).unwrap_or(self.input.with_jump(false));
        self.input.tick = 0;
        self.session.client().push_input(now, input_tick, &self.input).ok()
    }
}

/// Returns only if the connection ends.
pub(crate) async fn play(crowd: Arc<Crowd>, link: String, number: usize) -> Option<()> {
    // A host takes only so many connections from one address, and loopback has millions.
    let socket = TcpSocket::new_v4().ok()?;
    socket.bind(([127, 0, 1, 1 + (number / 100) as u8], 0).into()).ok()?;
    let stream = socket.connect(link.split('/').nth(2)?.parse().ok()?).await.ok()?;
    stream.set_nodelay(true).ok()?;
    let stream = crowd.tls.connect("127.0.0.1".try_into().ok()?, stream).await.ok()?;
    let config = WebSocketConfig::default().read_buffer_size(4096);
    let (mut socket, _) =
        client_async_with_config(link.replace("https", "wss"), stream, Some(config)).await.ok()?;

    let session = Session::remote((number as u128).to_le_bytes(), "");
    let mut player = Player {
        session,
        number,
        is_ready: false,
        pilot: None,
        guess: Default::default(),
        input: Command::default(),
    };
    player.session.client().connect();
    let began = Instant::now();
    let mut last_frame = None;
    loop {
        let next_frame = Instant::now() + Duration::from_secs(1) / FRAME_RATE;
        player.frame(&crowd, began.elapsed());
        while let Some(bytes) = player.session.client().poll_transmit(began.elapsed()) {
            crowd.sent.fetch_add(1, Relaxed);
            socket.send(bytes.into()).await.ok()?;
        }
        while let Ok(message) = timeout_at(next_frame, socket.next()).await {
            let bytes = message?.ok().filter(|message| !message.is_close())?.into_data();
            crowd.received.fetch_add(bytes.len(), Relaxed);
            player.session.client().receive(began.elapsed(), &bytes).ok()?;
            if let Some(tick) = player.session.client().latest_motion().map(|motion| motion.tick)
                && last_frame.is_none_or(|(last, _)| last != tick)
                && let Some((_, then)) = last_frame.replace((tick, Instant::now()))
            {
                crowd.frame_gaps.lock().unwrap().push(then.elapsed());
            }
        }
    }
}
