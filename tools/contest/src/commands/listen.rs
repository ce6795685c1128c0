//! `contest listen`.

use crate::cli;
use crate::scaffold::{self, Draft};
use crate::system::http::{self, Refusal};
use crate::terminal::{Editor, print};
use crate::workspace::Invocation;
use anyhow::{Result, anyhow};
use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

/// Connections above this number are closed without a reply.
const MOST_CONNECTIONS: usize = 256;

/// The contests of which a problem has been added. Whoever holds the lock may add the next problem.
type Batches = Mutex<HashSet<String>>;

pub fn listen(invocation: &Invocation, arguments: &cli::Listen) -> Result<ExitCode> {
    let port = arguments.port;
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

    let editor = &if arguments.edit { Editor::find() } else { None };
    let (batches, open) = (&Batches::default(), &AtomicUsize::new(0));
    std::thread::scope(|scope| {
        for listener in &listeners {
            scope.spawn(move || {
                for stream in listener.incoming().flatten().filter(|_| open.load(Ordering::Relaxed) < MOST_CONNECTIONS)
                {
                    open.fetch_add(1, Ordering::Relaxed);
                    scope.spawn(move || {
                        let solution = serve(stream, invocation, batches);
                        open.fetch_sub(1, Ordering::Relaxed);
                        // The connection is closed by now, so the browser does not wait for the editor.
                        if let (Some(editor), Some(solution)) = (editor, solution) {
                            editor.open(&solution);
                        }
                    });
                }
            });
        }
    });
    Ok(ExitCode::SUCCESS)
}

/// Answers one request. Returns the solution to edit, if it brought a single problem or the first of a contest.
fn serve(stream: TcpStream, invocation: &Invocation, batches: &Batches) -> Option<PathBuf> {
    match receive(&stream, invocation, batches) {
        Ok(solution) => {
            http::respond(&stream, None);
            solution
        }
        Err(refusal) => {
            print::warning(format_args!("refused a request: {}", print::one_line(&refusal.reason)));
            http::respond(&stream, Some(refusal));
            None
        }
    }
}

fn receive(stream: &TcpStream, invocation: &Invocation, batches: &Batches) -> Result<Option<PathBuf>, Refusal> {
    let draft = Draft::from_payload(&http::receive(stream)?).map_err(|error| Refusal::new("400 Bad Request", error))?;
    let mut batches = batches.lock().unwrap_or_else(PoisonError::into_inner);
    let added = invocation.read_workspace_again().and_then(|workspace| scaffold::add(&workspace, &draft));
    let solution = added.map_err(|error| Refusal::new("500 Internal Server Error", error))?;
    let is_first = draft.batch.is_none_or(|batch| batches.insert(batch));
    Ok(is_first.then_some(solution))
}
