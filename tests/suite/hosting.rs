//! The server as whoever runs it meets it: its document, its assets, its log, and how it starts and stops.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use axum::body::{Body, Bytes};
use axum::http::Request;
use concord::server::router;
use futures_util::stream;
use tower::ServiceExt;

use crate::support::{call, case_file, get, send, site};

#[test]
fn every_option_in_the_openapi_document_is_known_to_its_route_and_to_the_manual() {
    let manual = [include_str!("../../docs/api.md"), include_str!("../../docs/tools.md")].concat();
    let document = get(&site(&[]), "/api/openapi.json").json;
    let routes = document["paths"].as_object().unwrap();
    assert_eq!(routes.len(), 7);
    for (path, operation) in routes.iter().filter(|(_, methods)| methods["post"].is_object()) {
        for option in operation["post"]["parameters"].as_array().unwrap() {
            let (name, schema) = (option["name"].as_str().unwrap(), &option["schema"]);
            assert!(manual.contains(&format!("`{name}")), "{name}");
            for value in schema["enum"]
                .as_array()
                .map_or(vec!["1"], |values| values.iter().map(|value| value.as_str().unwrap()).collect())
            {
                let needed = if path.ends_with("size") && name != "kappa" { "kappa=0.5&" } else { "" };
                let reply = send(
                    Request::post(format!("{path}?{needed}{name}={value}"))
                        .body(Body::from("a,b\nx,x\ny,y\n"))
                        .unwrap(),
                );
                let is_rejected =
                    reply.text.contains("no option called") || (value != "1" && reply.text.contains("must be"));
                assert!(reply.status < 500 && !is_rejected, "{path} {name}={value}: {}", reply.text);
            }
        }
    }
}

#[test]
fn the_openapi_document_and_the_routes_agree_on_what_is_valid() {
    let document = get(&site(&[]), "/api/openapi.json").json;
    let option = |route: &str, name: &str| {
        let options = document["paths"][format!("/api/v1/{route}")]["post"]["parameters"].as_array().unwrap();
        options.iter().find(|option| option["name"] == name).unwrap().clone()
    };
    let ratings = "rater1,rater2\nx,x\ny,y\n";
    for (bound, step) in [("minimum", -1), ("maximum", 1)] {
        let seed: i128 = option("analyze", "seed")["schema"][bound].to_string().parse().unwrap();
        assert_eq!(
            [seed, seed + step].map(|seed| call("analyze", ratings, &format!("seed={seed}")).status),
            [200, 422]
        );
    }
    assert_eq!(option("sample-size", "kappa")["required"], true);
    call("codebook", ratings, "split=null").assert_refused(422, "split");
}

#[test]
fn assets_are_named_by_their_content_and_cached_for_long() {
    let site = site(&[]);
    let style = site.assets.path("style.css").unwrap();
    let reply = get(&site, &style);
    assert!(get(&site, "/").text.contains(&style) && style.contains(&format!("{:08x}", crc32fast::hash(&reply.bytes))));
    assert!(reply.headers["cache-control"].to_str().unwrap().contains("immutable"));
    assert_eq!(get(&site, "/assets/style.00000000.css").status, 404);
}

fn upload(first: usize) -> Request<Body> {
    let chunks = stream::once(async move { Ok::<_, std::io::Error>(Bytes::from(vec![b'a'; first])) });
    Request::post("/api/v1/analyze")
        .body(Body::from_stream(futures_util::StreamExt::chain(chunks, stream::pending())))
        .unwrap()
}

#[tokio::test(start_paused = true)]
async fn stalled_uploads_time_out_and_those_beyond_the_budget_are_turned_away() {
    let router = router(site(&[]));
    // Uploads of unknown length are each taken to be the largest, and two of those fill the budget.
    let replies = futures_util::future::join_all(
        [10, 1 << 20, 1 << 20, 1 << 20].map(|first| router.clone().oneshot(upload(first))),
    )
    .await;
    let mut heads: Vec<_> = replies
        .into_iter()
        .flatten()
        .map(|reply| (reply.status().as_u16(), reply.headers().contains_key("retry-after")))
        .collect();
    heads.sort_unstable();
    assert_eq!(heads, [(408, false), (408, false), (408, false), (503, true)]);
}

fn concord(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_concord"));
    command
        .env_clear()
        .args(["--database-url", "sqlite::memory:"])
        .args(flags)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

fn start() -> (Child, String) {
    let mut child = concord(&["--address", "127.0.0.1:0", "--log", "trace"]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let address = lines.find_map(|line| Some(line.ok()?.split_once("http://")?.1.to_owned())).unwrap();
    (child, address)
}

#[test]
fn a_request_in_progress_outlives_the_signal_to_stop_and_leaves_no_data_in_the_log() {
    let ((child, address), body) = (start(), case_file("reference/judges_12.csv"));
    let mut connection = TcpStream::connect(&address).unwrap();
    write!(
        connection,
        "POST /api/v1/analyze?missing=secret HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: {}\r\n\r\n",
        body.len()
    )
    .unwrap();
    connection.read_exact(&mut [0; "HTTP/1.1 100 Continue".len()]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    while TcpStream::connect(&address).is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    connection.write_all(&body).unwrap();
    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();
    assert!(reply.contains("200 OK") && reply.contains("fleiss_kappa"), "{reply}");

    let output = child.wait_with_output().unwrap();
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.success() && log.contains("/api/v1/analyze") && !log.contains("secret") && !log.contains("okay"),
        "{log}"
    );
}

#[test]
fn a_taken_port_or_a_bad_setting_gets_a_plain_message() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    for (flags, message) in [
        (["--address", &taken.local_addr().unwrap().to_string()], "cannot listen on"),
        (["--time-limit", "soon"], "invalid value 'soon'"),
    ] {
        let output = concord(&flags).output().unwrap();
        assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains(message));
    }
}
