//! Who may call what, and the trail of what each has changed.
//!
//! One table decides, and the OpenAPI document's scopes are written from it. An operation that it lacks, and that names
//! no credential of its own, stops the API from starting.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;
use axum::extract::{FromRequestParts, MatchedPath, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method};
use axum::middleware::Next;
use axum::response::Response;
use axum::{Extension, RequestExt};
use runhost_protocol::ErrorCode;
use runhost_protocol::platform::Caller;
use runhost_protocol::platform::Scope::{self, Operate, Publish, Read, Runs};
use runhost_service::{BaseUrl, HttpError, HttpResult, bearer, prove, require_secret};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa::openapi::OpenApi;
use utoipa::openapi::security::SecurityRequirement;

use crate::creators::not_for_creators;
use crate::detached::detached;
use crate::runs::{Asker, no_such_run};
use crate::{Shared, log_failure};

pub(super) const KEY_PREFIX: &str = "rhk_";
const ROOT: &str = "root";
const UPLOAD: &str = "publishArtifact";

/// What of an operation is for a creator's key.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Nothing,
    /// Its handler keeps to the creator's own.
    Own,
    /// The runs of its missions.
    OwnRun,
    /// The runs that its own keys opened. A join URL of any other would be somebody's seat.
    OpenedRun,
}

/// A key needs one of the scopes. With none, only `RUNHOST_API_KEY` will do.
const RULES: &[(&[Scope], Reach, &[&str])] = &[
    (&[], Reach::Nothing, &["createKey", "listKeys", "revokeKey"]),
    (&[Read], Reach::Own, &["listMissions", "listRuns", "getUsage", "listLevelFailures", "getBoard"]),
    (&[Read], Reach::OwnRun, &["getRun", "getRunLog"]),
    (&[Read], Reach::Nothing, &["getReplay", "listEvents", "getAccount", "watchRun"]),
    (&[Read, Publish, Operate], Reach::Own, &["listVersions", "getVersion"]),
    (&[Read, Runs, Publish, Operate], Reach::Own, &["getCaller"]),
    (&[Read, Operate], Reach::Nothing, &["listServers", "listRooms", "listFailedWebhooks", "listQueues"]),
    (&[Runs], Reach::Own, &["openRun", "playLevel"]),
    (&[Runs], Reach::OpenedRun, &["addSeat", "renewJoinUrl"]),
    (&[Runs, Operate], Reach::OpenedRun, &["closeRun", "endRun", "kickSeat"]),
    (&[Runs, Operate], Reach::Nothing, &["removePlayer", "putQueue", "deleteQueue"]),
    (&[Runs], Reach::Nothing, &["createTicket", "getTicket", "cancelTicket"]),
    (&[Publish], Reach::Own, &[UPLOAD, "setCurrentVersion"]),
    (&[Operate], Reach::Nothing, &["setVersionState", "moveRun", "eraseAccount", "listAudit", "redeliverWebhook"]),
    (&[Operate], Reach::Nothing, &["closeRoom", "drainServer", "undoDrain", "forgetServer"]),
];

/// A request with a key that is good.
#[derive(Clone)]
pub(super) struct Backend {
    /// Where it came to.
    base: Option<BaseUrl>,
    /// Its id and scopes. `None` for `RUNHOST_API_KEY`.
    key: Option<(String, Vec<Scope>)>,
    creator: Option<String>,
}

/// What lets a game server use one URL that the API gave it.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct RoomToken {
    /// As the URL was given.
    #[serde(default)]
    token: String,
}

impl RoomToken {
    pub fn require(&self, api: &Shared, purpose: &str, subject: &str) -> HttpResult<()> {
        let is_right = api.config.room_secret.derived(purpose, subject, &self.token);
        Ok(is_right.then_some(()).ok_or(ErrorCode::Unauthorized.because("`token` is not this URL's"))?)
    }
}

/// For the audit trail: what a request made or chose, where its path doesn't say.
#[derive(Clone)]
pub(super) struct Detail(String);

pub(super) type Audited<T> = (Extension<Detail>, T);

pub(super) fn audited<T>(detail: impl Into<String>, answer: T) -> Audited<T> {
    (Extension(Detail(detail.into())), answer)
}

impl Backend {
    pub async fn identify(api: &Shared, headers: &HeaderMap) -> HttpResult<Self> {
        let base = BaseUrl::from_host_header(headers);
        let Err(refusal) = require_secret(headers, &api.config.api_key, "API key") else {
            return Ok(Self { base, key: None, creator: None });
        };
        let Some(secret) = bearer(headers).filter(|secret| secret.starts_with(KEY_PREFIX)) else { return Err(refusal) };
        let key =
            api.store.key_for(secret).await?.ok_or(ErrorCode::Unauthorized.because("the key is unknown or revoked"))?;
        Ok(Self { base, key: Some((key.id, key.scopes)), creator: key.creator })
    }

    pub fn require(&self, one_of: &[Scope]) -> HttpResult<()> {
        if self.key.as_ref().is_none_or(|(_, own)| own.iter().any(|scope| one_of.contains(scope))) {
            return Ok(());
        }
        let scopes: Vec<_> = one_of.iter().map(|scope| format!("the scope `{scope}`")).collect();
        let needed = if scopes.is_empty() { "RUNHOST_API_KEY".to_owned() } else { scopes.join(" or ") };
        Err(ErrorCode::Forbidden.because(format!("this needs {needed}")).into())
    }

    pub fn caller(self) -> Caller {
        let (key, scopes) = self.key.unwrap_or_else(|| (ROOT.to_owned(), vec![Read, Runs, Publish, Operate]));
        Caller { key, scopes, creator: self.creator }
    }

    pub fn creator(&self) -> Option<&str> {
        self.creator.as_deref()
    }

    /// A listing's filter. A creator's is always itself.
    pub fn creator_filter<'a>(&'a self, asked: Option<&'a str>) -> HttpResult<Option<&'a str>> {
        match (self.creator(), asked) {
            (Some(own), Some(asked)) if own != asked => Err(not_for_creators("another `creator`").into()),
            (own, asked) => Ok(own.or(asked)),
        }
    }

    pub fn asker(self, idempotency_key: Option<&str>) -> Asker {
        // No header holds a line break, so no caller can spell another's.
        let own = |given: &str| self.key.as_ref().map_or(given.to_owned(), |(id, _)| format!("{id}\n{given}"));
        Asker { idempotency_key: idempotency_key.map(own), base: self.base, is_guest: false, creator: self.creator }
    }
}

impl<S: Sync> FromRequestParts<S> for Backend {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> HttpResult<Self> {
        Ok(parts.extensions.remove().ok_or(ErrorCode::Internal.because("this route has no rule of access"))?)
    }
}

#[derive(Clone, Copy)]
struct Rule {
    operation: &'static str,
    scopes: &'static [Scope],
    reach: Reach,
}

pub(super) struct Guard {
    api: Arc<Shared>,
    /// By method and route.
    rules: BTreeMap<String, Rule>,
}

impl Guard {
    /// Also says in the document what each operation needs.
    pub fn new(api: Arc<Shared>, document: &mut OpenApi) -> anyhow::Result<Self> {
        let mut rules = BTreeMap::new();
        for (route, path) in &mut document.paths.paths {
            let methods = [
                ("GET", &mut path.get),
                ("POST", &mut path.post),
                ("PUT", &mut path.put),
                ("DELETE", &mut path.delete),
            ];
            for (method, operation) in methods {
                let Some(operation) = operation.as_mut().filter(|operation| operation.security.is_none()) else {
                    continue;
                };
                let rule = RULES.iter().find_map(|&(scopes, reach, names)| {
                    let own = names.iter().find(|&&name| Some(name) == operation.operation_id.as_deref());
                    own.map(|&operation| Rule { operation, scopes, reach })
                });
                let rule = rule.with_context(|| format!("{method} {route} has no rule of access"))?;
                let ways = rule.scopes.iter().map(|scope| SecurityRequirement::new("apiKey", [scope.to_string()]));
                operation.security = Some(ways.collect::<Vec<_>>()).filter(|ways| !ways.is_empty());
                rules.insert(format!("{method} /api/v1{route}"), rule);
            }
        }
        Ok(Self { api, rules })
    }
}

pub(super) async fn guard(
    State(guard): State<Arc<Guard>>,
    route: MatchedPath,
    mut request: Request,
    next: Next,
) -> HttpResult<Response> {
    let only_reads = matches!(*request.method(), Method::GET | Method::HEAD);
    let method = if only_reads { "GET" } else { request.method().as_str() };
    let Some(&rule) = guard.rules.get(&format!("{method} {}", route.as_str())) else {
        return Ok(next.run(request).await);
    };
    let (api, backend) = (guard.api.clone(), Backend::identify(&guard.api, request.headers()).await?);
    prove(&request);
    backend.require(rule.scopes)?;
    let params = request.extract_parts::<RawPathParams>().await;
    let params = params.map_err(|rejection| ErrorCode::BadRequest.because(rejection.body_text()))?;
    if let Some(creator) = backend.creator() {
        let run = params.iter().find(|(name, id)| *name == "id" && !id.contains('\0')).map_or("", |(_, id)| id);
        check_reach(&api, creator, rule.reach, run).await?;
        if !only_reads {
            api.charge_creator(creator, rule.operation == UPLOAD).await?;
        }
    }
    let key = backend.key.as_ref().map_or(ROOT, |(id, _)| id).to_owned();
    request.extensions_mut().insert(backend);
    if only_reads {
        return Ok(next.run(request).await);
    }
    // No erasure reaches the trail, so no account goes into it.
    let named = params.iter().filter(|(name, _)| *name != "account");
    let path =
        named.fold(route.as_str().to_owned(), |path, (name, value)| path.replacen(&format!("{{{name}}}"), value, 1));
    // Hanging up is no way to leave no trace.
    detached(async move {
        let response = next.run(request).await;
        if response.status().is_success() {
            let detail = response.extensions().get::<Detail>().map(|Detail(detail)| detail.clone());
            log_failure("noting a change", api.store.note_change(&key, rule.operation, &path, detail.as_deref()).await);
        }
        Ok(response)
    })
    .await
}

async fn check_reach(api: &Shared, creator: &str, reach: Reach, run: &str) -> HttpResult<()> {
    let (owner, opener) = match reach {
        Reach::Nothing => return Err(not_for_creators("this route").into()),
        Reach::Own => return Ok(()),
        Reach::OwnRun | Reach::OpenedRun => api.store.owner_and_opener(run).await?,
    };
    if owner.as_deref() != Some(creator) {
        Err(no_such_run().into())
    } else if reach == Reach::OpenedRun && opener.as_deref() != Some(creator) {
        Err(not_for_creators("changing a run that it didn't open").into())
    } else {
        Ok(())
    }
}
