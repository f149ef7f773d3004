//! Who is answered, and how. No request names a file: a model is a number in the list that the editor started with.

use super::session::{Reply, Session};
use crate::batch::{Problem, contained};
use crate::limits::YAML_BYTES;
use crate::{Error, Result};
use serde_json::json;
use std::io::Read;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use tiny_http::{Header, Method, Request, Response, Server};

const HEADERS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    // The address holds the secret, and the page may load three.js from a CDN.
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
    ("Content-Security-Policy", "frame-ancestors 'none'"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
];

pub(super) struct Gate {
    port: u16,
    secret: String,
}

/// A status, and the reason in words.
type Refusal = (u16, &'static str);

pub(super) fn listen() -> Result<(Server, Gate)> {
    let failed = |error: &dyn std::fmt::Display| {
        Error::usage(format!("the editor cannot listen on 127.0.0.1: {error}")).next("edit the avatar in a text editor")
    };
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| failed(&error))?;
    let server = Server::http((Ipv4Addr::LOCALHOST, 0)).map_err(|error| failed(&error))?;
    let port = server.server_addr().to_ip().map_or(0, |address| address.port());
    Ok((server, Gate { port, secret: format!("{:032x}", u128::from_le_bytes(random)) }))
}

impl Gate {
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// What follows the secret in a request that may be answered.
    fn admit(&self, request: &Request) -> Result<String, Refusal> {
        let all = |name| request.headers().iter().filter(move |it| it.field.equiv(name)).map(|it| it.value.as_str());
        // Another site can make its own name lead here, and then counts as its own origin.
        let is_own =
            |host: &&str| ["127.0.0.1", "localhost"].iter().any(|name| *host == format!("{name}:{}", self.port));
        let host = all("Host").next().filter(|host| is_own(host) && all("Host").count() == 1);
        let host = host.ok_or((403, "This host name is not the editor's. Open the address that rigmap printed."))?;
        if all("Origin").any(|origin| origin != format!("http://{host}")) {
            return Err((403, "A page from another origin may not use the editor."));
        }
        let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
        let (secret, rest) = path.split_once('/').unwrap_or_default();
        // The time that this takes does not tell how much of a guess is right.
        let difference = secret.bytes().zip(self.secret.bytes()).fold(0, |bits, (a, b)| bits | (a ^ b));
        if secret.len() != self.secret.len() || difference != 0 {
            return Err((403, "This address lacks the editor's secret. Open the whole address that rigmap printed."));
        }
        Ok(rest.into())
    }
}

pub(super) fn answer(mut request: Request, gate: &Gate, page: &str, session: &Mutex<Session>, wrote: &dyn Fn(&Path)) {
    let content = gate.admit(&request).and_then(|path| match (request.method(), &*path) {
        (Method::Get, "") => Ok(("text/html; charset=utf-8", page.into())),
        (Method::Post, "ask") => Ok(("application/octet-stream", ask(&mut request, session, wrote)?.into_bytes())),
        _ => Err((404, "The editor has no such page.")),
    });
    let (status, (kind, bytes)) = match content {
        Ok(content) => (200, content),
        Err((status, why)) => (status, ("text/plain; charset=utf-8", why.into())),
    };
    let headers =
        HEADERS.into_iter().chain([("Content-Type", kind)]).flat_map(|(name, value)| Header::from_bytes(name, value));
    // A page that has gone needs no answer.
    let _ = request.respond(headers.fold(Response::from_data(bytes).with_status_code(status), Response::with_header));
}

fn ask(request: &mut Request, session: &Mutex<Session>, wrote: &dyn Fn(&Path)) -> Result<Reply, Refusal> {
    let body = std::io::BufReader::new(request.as_reader().take(YAML_BYTES.most as u64));
    let question = serde_json::from_reader(body).or(Err((400, "This is no request of the editor's page.")))?;
    let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
    let reply = contained(|| session.answer(question, wrote));
    Ok(reply.unwrap_or_else(|error| json!({ "problem": Problem::from(&error) }).into()))
}
