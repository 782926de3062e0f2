//! Tasks that log what they get to, with the ticks since they began.

use runhost_sdk::prelude::*;

pub fn start(run: &mut Run, name: &str) {
    let began = run.seconds();
    let say = move |run: &Run, what: &str| run.log(format!("{what} after {:.0}", (run.seconds() - began) * 60.0));
    match name {
        "story" => run.start(async move |run| {
            say(run, "begun");
            run.sleep(0.5).await;
            say(run, "slept");
            run.until(|_| true).await;
            let heartbeat = run.start(async move |run| {
                loop {
                    say(run, "beat");
                    run.sleep(0.4).await;
                }
            });
            match race(run.next(|run| run.choices().pop()), run.sleep(1.0)).await {
                Winner::First(choice) => say(run, &choice.id),
                Winner::Second(()) => say(run, "no choice"),
            }
            heartbeat.cancel();
            heartbeat.await;
            run.set_score("told", 1)
        }),
        "endless" => run.start(async move |run| {
            loop {
                run.sleep(1.0).await;
                say(run, "still here");
            }
        }),
        _ => run.start(async |run| {
            run.sleep(0.0).await;
            run.marker("nowhere").map(drop)
        }),
    };
}
