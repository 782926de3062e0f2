//! `runhost replay watch`: one recording, in the browser.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use runhost_service::{BaseUrl, Listener};

use super::Recording;
use super::theatres::{Theatres, Viewer};
use crate::output::{Done, say, wrong};
use crate::servers::{PLAY_PAGE, Signals, listen};

#[derive(clap::Args)]
pub struct WatchArgs {
    #[command(flatten)]
    recording: Recording,
    /// The port to listen on, on loopback; 0 picks a free one
    #[arg(long, default_value_t = 0)]
    port: u16,
    #[arg(long, env = "RUNHOST_PAGES", hide = true)]
    pages: Option<PathBuf>,
}

pub async fn run(args: WatchArgs) -> Done {
    let journal = args.recording.journal()?;
    let package = args.recording.package(&journal)?;
    let listener = Listener::bind(SocketAddr::from((Ipv4Addr::LOCALHOST, args.port)))?;
    let (base, theatres) = (BaseUrl::of(listener.address()), Theatres::default());
    let token = theatres.open(package, journal, &base, Viewer::Owner).await.map_err(|error| wrong(error.message))?;
    let pages = runhost_web::router(&[("/", "watch.html"), PLAY_PAGE], args.pages);
    listen(listener, theatres.router().merge(pages), runhost_service::Admission::of(64));
    say(format_args!("Watch at {}", base.join(&format!("/#token={token}"))));
    Signals::new()?.next().await;
    Ok(())
}
