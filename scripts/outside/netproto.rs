//! A guest book over a real socket, with serde types.

use std::time::{Duration, Instant};

use wwm_netproto::websocket::{Dialer, Hub, random_token};
use wwm_netproto::{Client, ClientOptions, Cue, Protocol, Serde, Server, ServerEvent, ServerOptions};

struct GuestBook;
impl Protocol for GuestBook {
    const VERSION: u32 = 1;
    type State = Serde<Vec<String>>;
    type Command = String;
    type Effect = String;
    type Object = ();
    type Input = ();
    type Feedback = ();
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut server = Server::<GuestBook>::new(ServerOptions::DEFAULT);
    let mut hub = Hub::new(|| {});
    let address = hub.listen("127.0.0.1:0".parse()?)?;
    let mut client = Client::<GuestBook>::new(random_token(), ClientOptions::DEFAULT);
    let mut dialer = Dialer::new(format!("ws://{address}").parse()?, || {})?;
    client.send(&"lovely view".to_owned())?;

    let (mut book, mut shown) = (vec!["opened today".to_owned()], Vec::new());
    let began = Instant::now();
    while shown.len() < 2 {
        let now = began.elapsed();
        assert!(now < Duration::from_secs(30), "{dialer:?}");
        hub.receive(now, &mut server);
        while let Some(event) = server.poll_event() {
            if let ServerEvent::Command(_, line) = event {
                book.push(line.clone());
                server.publish(0, &[line]);
            }
        }
        hub.send(server.flush(now, |_| Serde(book.clone())));

        dialer.pump(now, &mut client);
        while let Some(cue) = client.poll(now) {
            match cue {
                Cue::Snapshot(Serde(lines)) => shown = lines,
                Cue::Start(playing) => shown.push(playing.effect().clone()),
                _ => {}
            }
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(shown, book);
    println!("the client reads {shown:?}");
    Ok(())
}
