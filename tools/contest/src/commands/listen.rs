//! `contest listen`.

use crate::scaffold::{self, Draft};
use crate::system::http::{self, Refusal};
use crate::terminal::print;
use crate::workspace::Invocation;
use anyhow::{Result, anyhow};
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Connections above this number are closed without a reply.
const MOST_CONNECTIONS: usize = 256;

pub fn listen(invocation: &Invocation, port: u16) -> Result<ExitCode> {
    scaffold::ensure_possible(invocation.workspace()?)?;
    let cannot = |error: io::Error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!(
            "port {port} is already in use\n\
             help: stop the program that uses it, or pass --port with 10045, 10042 or 27121"
        ),
        _ => anyhow!("cannot listen on port {port}: {error}"),
    };
    let mut listeners = vec![TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?];
    let port = listeners[0].local_addr()?.port();
    // A browser may take `localhost` for either address, and a machine may have no IPv6.
    match TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => return Err(cannot(error)),
        second => listeners.extend(second),
    }
    print::status(format_args!("listening on localhost:{port} for Competitive Companion; press Ctrl-C to stop"));

    let (one_at_a_time, open) = (&Mutex::new(()), &AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for listener in &listeners {
            scope.spawn(move || {
                for stream in listener.incoming().flatten().filter(|_| open.load(Ordering::Relaxed) < MOST_CONNECTIONS)
                {
                    open.fetch_add(1, Ordering::Relaxed);
                    scope.spawn(move || {
                        serve(&stream, invocation, one_at_a_time);
                        open.fetch_sub(1, Ordering::Relaxed);
                    });
                }
            });
        }
    });
    Ok(ExitCode::SUCCESS)
}

fn serve(stream: &TcpStream, invocation: &Invocation, one_at_a_time: &Mutex<()>) {
    let outcome = http::receive(stream).and_then(|body| {
        let draft = Draft::from_payload(&body).map_err(|error| Refusal::new("400 Bad Request", error))?;
        let _turn = one_at_a_time.lock();
        let added = invocation.read_workspace_again().and_then(|workspace| scaffold::add(&workspace, &draft));
        added.map_err(|error| Refusal::new("500 Internal Server Error", error))
    });
    if let Err(refusal) = &outcome {
        print::warning(format_args!("refused a request: {}", print::one_line(&refusal.reason)));
    }
    http::respond(stream, outcome.err());
}
