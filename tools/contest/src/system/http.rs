//! The one request that `contest listen` takes: a JSON POST from a browser extension.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const LARGEST_HEAD: u64 = 64 << 10;
const LARGEST_BODY: u64 = 16 << 20;
/// The time limit for a whole request, however slowly it arrives.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Refusal {
    status: &'static str,
    pub reason: String,
}

impl Refusal {
    pub fn new(status: &'static str, reason: impl Display) -> Self {
        Self { status, reason: format!("{reason:#}") }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::new("408 Request Timeout", format_args!("it timed out or the connection was closed ({error})"))
    }
}

struct Deadline<'s>(&'s TcpStream, Instant);

impl Read for Deadline<'_> {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.0.set_read_timeout(Some(left))?;
        self.0.read(space)
    }
}

/// Returns the body of an acceptable request.
pub fn receive(mut stream: &TcpStream) -> Result<Vec<u8>, Refusal> {
    let mut reader = BufReader::new(Deadline(stream, Instant::now() + TIMEOUT));
    let (mut head, mut limited) = (Vec::new(), reader.by_ref().take(LARGEST_HEAD));
    while limited.read_until(b'\n', &mut head)? > 0 && !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {}

    let mut headers = [httparse::EMPTY_HEADER; 100];
    let mut request = httparse::Request::new(&mut headers);
    if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
        return Err(Refusal::new("400 Bad Request", "it is not HTTP"));
    }
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_ascii_lowercase())
    };
    // A browser names the page behind every POST. A page that reaches us by its own domain shows in the host.
    let is_extension =
        |origin: String| origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"));
    let is_local = |host: String| {
        ["localhost", "127.0.0.1", "[::1]"].iter().any(|name| host == *name || host.starts_with(&format!("{name}:")))
    };
    if !header("origin").is_none_or(is_extension) || !header("host").is_none_or(is_local) {
        return Err(Refusal::new("403 Forbidden", "it comes from a web page, not from the extension"));
    } else if request.method != Some("POST") {
        return Err(Refusal::new("405 Method Not Allowed", "only POST is accepted"));
    } else if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(Refusal::new("415 Unsupported Media Type", "the body must be application/json"));
    }
    let length = header("content-length").and_then(|length| length.parse::<u64>().ok());
    let length = length.ok_or_else(|| Refusal::new("411 Length Required", "it has no Content-Length"))?;
    if length > LARGEST_BODY {
        return Err(Refusal::new("413 Content Too Large", format_args!("the body is over {} MiB", LARGEST_BODY >> 20)));
    }
    if header("expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
    }
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    Ok(body)
}

pub fn respond(mut stream: &TcpStream, refusal: Option<Refusal>) {
    let (status, body) = refusal.map_or(("200 OK", String::new()), |refusal| (refusal.status, refusal.reason + "\n"));
    let head =
        format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nContent-Length: {}\r\nConnection: close", body.len());
    // The client may have gone. If it is still sending, closing at once would reset the connection and lose this.
    let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).and_then(|()| {
        stream.shutdown(Shutdown::Write)?;
        io::copy(&mut Deadline(stream, Instant::now() + Duration::from_secs(2)), &mut io::sink())
    });
}
