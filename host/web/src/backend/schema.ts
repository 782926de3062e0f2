// Generated from the API's OpenAPI document by `npm run generate:backend`. Do not edit.

export interface paths {
    "/accounts/{account}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read an account's ratings and saves */
        get: operations["getAccount"];
        put?: never;
        post?: never;
        /**
         * Erase an account
         * @description Its seats stay in their results as `erased`, also in runs that are still open. The recordings and logs that it is in are deleted.
         */
        delete: operations["eraseAccount"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/artifacts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Publish an artifact
         * @description It is checked before it is stored. A published `id@version` never changes.
         */
        post: operations["publishArtifact"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/artifacts/{digest}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Download an artifact */
        get: operations["getArtifact"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what keys have changed, newest first */
        get: operations["listAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Follow every change of every run's status, oldest first */
        get: operations["listEvents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/find": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A player asks where its run is
         * @description 503 while it is being resumed, and 410 once it or the seat is over. Any origin may ask.
         */
        get: operations["findRun"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/journals": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** A game server ships what is new in its journals */
        post: operations["shipJournals"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List keys, newest first
         * @description Only `RUNHOST_API_KEY` may.
         */
        get: operations["listKeys"];
        put?: never;
        /**
         * Make a key
         * @description Only `RUNHOST_API_KEY` may.
         */
        post: operations["createKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a key
         * @description Only `RUNHOST_API_KEY` may.
         */
        delete: operations["revokeKey"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/level-failures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the level rooms whose mission broke down, newest first */
        get: operations["listLevelFailures"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/levels/{mission}/play": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send a player or a party to a level room */
        post: operations["playLevel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Say whose key this is */
        get: operations["getCaller"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/missions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the bundled and published missions
         * @description Without `limit`, all of them.
         */
        get: operations["listMissions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/missions/{id}/boards/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a board, the best first */
        get: operations["getBoard"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/missions/{id}/current": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Choose the version that a mission's bare id means
         * @description Runs that are open stay on theirs.
         */
        put: operations["setCurrentVersion"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/missions/{id}/saves": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** A level room reads or writes an account's save */
        post: operations["exchangeSave"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/missions/{id}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a version's state and trial */
        get: operations["getVersion"];
        /**
         * Hold a version, let it through, or disable it
         * @description Rooms that are open play on.
         */
        put: operations["setVersionState"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/queues": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the queues */
        get: operations["listQueues"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/queues/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Make or change a queue
         * @description Its tickets and ratings stay.
         */
        put: operations["putQueue"];
        post?: never;
        /**
         * Delete a queue
         * @description Its tickets expire, and its ratings stay.
         */
        delete: operations["deleteQueue"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/queues/{name}/tickets": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Put a party in a queue */
        post: operations["createTicket"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/recordings/{run}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A game server fetches a recording that it was asked to play */
        get: operations["fetchRecording"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/rooms/{room}/journal": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A game server fetches the journal of a run that it is taking over */
        get: operations["fetchJournal"];
        /** A game server hands a recording in */
        put: operations["uploadJournal"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/rooms/{room}/players/{account}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Remove a player from a level room, and keep it out of that room */
        delete: operations["removePlayer"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/rooms/{room}/result": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** A game server reports a result */
        post: operations["reportResult"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/rooms/{room}/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A game server fetches the snapshot of a run that it is taking over */
        get: operations["fetchSnapshot"];
        /** A game server hands a snapshot in */
        put: operations["uploadSnapshot"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/rooms/{room}/statement": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** A game server says what a room has cost and logged */
        put: operations["sendStatement"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List runs, newest first */
        get: operations["listRuns"];
        put?: never;
        /** Open a run */
        post: operations["openRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a run and its result */
        get: operations["getRun"];
        put?: never;
        post?: never;
        /** Close a run's room */
        delete: operations["closeRun"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/end": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** End a run early, with a result and a recording */
        post: operations["endRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read the end of a run's mission's log */
        get: operations["getRunLog"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/move": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a run to another game server
         * @description Its players follow, and hardly notice. If its server is gone, it is resumed from the API's copy of its journal.
         */
        post: operations["moveRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/replay": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Download a run's recording */
        get: operations["getReplay"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/seats": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Fill open seats of a live run */
        post: operations["addSeat"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/seats/{seat}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove a seat's player for good
         * @description The run goes on, and the seat has `kicked` in its result.
         */
        delete: operations["kickSeat"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/seats/{seat}/join-url": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Get a fresh join URL for a seat */
        post: operations["renewJoinUrl"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/runs/{id}/watch": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Put a run's recording on show in a browser */
        post: operations["watchRun"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the game servers */
        get: operations["listServers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/servers/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** A game server's heartbeat */
        put: operations["sendHeartbeat"];
        post?: never;
        /**
         * Forget a game server that is dead
         * @description Its runs can still be resumed, until they are lost.
         */
        delete: operations["forgetServer"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/servers/{id}/drain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Drain a game server
         * @description It takes no new room. Its rooms are moved to other servers; a run that can't be goes on.
         */
        post: operations["drainServer"];
        /**
         * Undo a drain
         * @description Not one that `SIGTERM` or Agones began.
         */
        delete: operations["undoDrain"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/servers/{id}/rooms": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a game server's rooms */
        get: operations["listRooms"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/servers/{id}/rooms/{room}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Close a room
         * @description It may be a level room. A run's room is closed as the run would be.
         */
        delete: operations["closeRoom"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/tickets/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Read a ticket, and its join URLs once it is matched */
        get: operations["getTicket"];
        put?: never;
        post?: never;
        /** Cancel a ticket */
        delete: operations["cancelTicket"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Sum CPU time, fuel and players' time */
        get: operations["getUsage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List published versions, with their states and trials */
        get: operations["listVersions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/webhooks/failed": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the webhooks whose last try failed, oldest first */
        get: operations["listFailedWebhooks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/webhooks/{event}/redeliver": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Send an event's webhook again */
        post: operations["redeliverWebhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        AccountRating: {
            /** Format: double */
            rating: number;
            /**
             * Format: int32
             * @description Those that changed it.
             */
            runs: number;
            /** Format: double */
            uncertainty: number;
        };
        AccountRecord: {
            /** @description By queue. */
            ratings: {
                [key: string]: components["schemas"]["AccountRating"];
            };
            /** @description By mission. */
            saves: Record<string, unknown>;
        };
        AddedSeats: components["schemas"]["SeatTicket"] | {
            seats: components["schemas"]["SeatTicket"][];
        };
        AuditEntry: {
            /** Format: date-time */
            at: string;
            /** @description What was made or chosen, where the path doesn't say. */
            detail?: string | null;
            id: string;
            /** @description A key's id, or `root` for `RUNHOST_API_KEY`. */
            key: string;
            /** @description As this document names it. */
            operation: string;
            /** @description Without any account. */
            path: string;
        };
        AuditPage: {
            entries: components["schemas"]["AuditEntry"][];
            next?: string | null;
        };
        /** @description What is new in the journals of a server's runs. */
        Batch: {
            /** @description The server would like its runs to be moved. */
            draining: boolean;
            pieces: components["schemas"]["Piece"][];
            release: string;
        };
        BoardEntry: {
            account: string;
            /** Format: int64 */
            rank: number;
            /** @description Its run's recording can be had. */
            recorded: boolean;
            /** @description Null once it has expired. */
            run?: string | null;
            /** Format: double */
            value: number;
            /** @description Another game server has played that to the same result. */
            verified: boolean;
        };
        BoardPage: {
            entries: components["schemas"]["BoardEntry"][];
            next?: string | null;
        };
        /** @description Whose key a request has. */
        Caller: {
            creator?: string | null;
            /** @description Its id, or `root` for `RUNHOST_API_KEY`. */
            key: string;
            scopes: components["schemas"]["Scope"][];
        };
        /** @description The SHA-256 of a file, written `sha256:` and 64 hex digits. */
        Digest: string;
        Erased: {
            /**
             * Format: int32
             * @description The runs that the account was removed from.
             */
            runs: number;
        };
        /** @description The body of every HTTP error. */
        ErrorBody: {
            code: components["schemas"]["ErrorCode"];
            message: string;
            /** @description Whether sending the same request later can succeed. */
            retryable?: boolean;
        };
        /** @enum {string} */
        ErrorCode: "BAD_REQUEST" | "UNAUTHORIZED" | "FORBIDDEN" | "LOBBY_CLOSED" | "NOT_FOUND" | "UNKNOWN_MISSION" | "METHOD_NOT_ALLOWED" | "ROOM_EXISTS" | "VERSION_EXISTS" | "BUNDLED_ID" | "NO_OPEN_SEAT" | "ALREADY_ROSTERED" | "SEAT_GONE" | "RUN_OVER" | "RESULT_DIFFERS" | "STALE_CURSOR" | "REQUEST_IN_PROGRESS" | "NOT_LIVE" | "NOT_PRESENT" | "BAD_TARGET" | "NO_VOTE" | "VOTE_OPEN" | "VOTE_COOLDOWN" | "CANNOT_MOVE" | "VERSION_HELD" | "VERSION_DISABLED" | "QUOTA_EXCEEDED" | "OLD_SERVER" | "SERVER_IN_USE" | "ALREADY_QUEUED" | "ALREADY_MATCHED" | "GONE" | "TOO_LARGE" | "BAD_ARTIFACT" | "BAD_RUN" | "IDEMPOTENCY_MISMATCH" | "RATE_LIMITED" | "FULL" | "TOO_SLOW" | "DRAINING" | "FETCH_FAILED" | "CITY_BUSY" | "NO_SERVER" | "UNAVAILABLE" | "INTERNAL";
        EventPage: {
            events: components["schemas"]["RunEvent"][];
            /** @description Pass it as `after` to get what happens later. No event is ever added before it. */
            next: string;
        };
        FailedWebhook: {
            event: components["schemas"]["RunEvent"];
            /** @description What came of the last. */
            failure: string;
            /**
             * Format: date-time
             * @description Null once it is given up.
             */
            nextTryAt?: string | null;
            /** Format: int32 */
            tries: number;
        };
        FailedWebhookPage: {
            next?: string | null;
            webhooks: components["schemas"]["FailedWebhook"][];
        };
        /**
         * Format: binary
         * @description A file's bytes.
         */
        File: Blob;
        FoundRun: {
            joinUrl: string;
        };
        /** @description The answer of `GET /health`. */
        Health: {
            /**
             * Format: int32
             * @default 0
             */
            capacity?: number;
            /** @default false */
            draining?: boolean;
            /**
             * @description An autoscaler may remove it once it is empty, so it asks to be filled before others of its kind are used.
             * @default false
             */
            elastic?: boolean;
            /** @default {} */
            labels?: {
                [key: string]: string;
            };
            /**
             * Format: int32
             * @description How late ticks start on its busiest thread, on average over about a second.
             * @default 0
             */
            latenessMs?: number;
            /**
             * Format: int32
             * @default null
             */
            maxRuns?: number | null;
            /**
             * Format: int32
             * @description Connected players, and seats that are kept for one.
             * @default 0
             */
            players?: number;
            /** @default null */
            release?: string | null;
            /**
             * Format: int32
             * @default 0
             */
            reportsWaiting?: number;
            /**
             * Format: int32
             * @default 0
             */
            rooms?: number;
            /**
             * Format: int32
             * @default 0
             */
            runs?: number;
            /** @default  */
            status?: string;
            /**
             * Format: int32
             * @description The age of the oldest record of a journal that its API doesn't have yet.
             * @default 0
             */
            unshippedMs?: number;
            /** @default null */
            webTransport?: components["schemas"]["WebTransportOffer"] | null;
        };
        /** @description What a game server PUTs to its API every few seconds. */
        Heartbeat: components["schemas"]["Health"] & {
            changes?: components["schemas"]["RoomChanges"] | null;
            /** @description Where players reach it, if that is elsewhere. */
            publicUrl?: string | null;
            /** @description Where the API reaches it. */
            url: string;
        };
        /** @enum {string} */
        JoinInProgress: "never" | "untilCheckpoint" | "always";
        KeyEntry: {
            /** Format: date-time */
            createdAt: string;
            creator?: string | null;
            id: string;
            name: string;
            /** Format: date-time */
            revokedAt?: string | null;
            scopes: components["schemas"]["Scope"][];
        };
        KeyPage: {
            keys: components["schemas"]["KeyEntry"][];
            next?: string | null;
        };
        /** @description A level room whose mission broke down. */
        LevelFailure: {
            /** Format: date-time */
            at: string;
            cause: string;
            id: string;
            mission: string;
            version: string;
        };
        LevelFailurePage: {
            failures: components["schemas"]["LevelFailure"][];
            next?: string | null;
        };
        LevelPlayer: {
            /**
             * @description Left out for a guest, whom the level must admit.
             * @default null
             */
            account?: string | null;
            /** @description For the mission. The player can read it in its join URL, and can't change it. */
            data?: unknown;
            /**
             * @description Shown to other players.
             * @default null
             */
            name?: string | null;
        };
        LevelTicket: {
            /** @description The first player's. */
            joinUrl: string;
            /** @description Each player's, in the order of `players`. */
            joinUrls?: string[];
            room: string;
        };
        LogLine: {
            /**
             * Format: double
             * @description Since the room opened.
             */
            atS: number;
            text: string;
        };
        MadeKey: {
            id: string;
            /** @description It is not stored, and is never shown again. */
            key: string;
        };
        MadeTicket: {
            id: string;
        };
        /** @description Stands for the first bytes of a journal. A size alone wouldn't do: after a power cut, others take their place. */
        Mark: {
            /**
             * Format: int32
             * @description CRC-32.
             */
            checksum: number;
            /** Format: int64 */
            size: number;
        };
        /** @description A mission, as its current version describes it, or its newest if it has none. */
        MissionEntry: components["schemas"]["MissionInfo"] & {
            bundled: boolean;
            /** @description Null for the operator's. */
            creator?: string | null;
            digest: components["schemas"]["Digest"];
            params: {
                [key: string]: components["schemas"]["Param"];
            };
            state?: components["schemas"]["VersionState"] | null;
            /** @description Every version, oldest first. */
            versions: string[];
        };
        MissionInfo: {
            description: string;
            id: string;
            joinInProgress: components["schemas"]["JoinInProgress"];
            mode: components["schemas"]["Mode"];
            /** Format: int32 */
            retries: number;
            /** @description How to show the scores, in the order of their columns. The mission may set others too. */
            scores?: components["schemas"]["ScoreLabel"][];
            teams: components["schemas"]["Team"][];
            title: string;
            version: string;
        };
        MissionList: {
            missions: components["schemas"]["MissionEntry"][];
            next?: string | null;
        };
        /** @description The end of what a mission has logged. */
        MissionLog: {
            /**
             * Format: int64
             * @description The earlier lines that were not kept.
             */
            dropped: number;
            lines: components["schemas"]["LogLine"][];
        };
        /** @enum {string} */
        Mode: "coop" | "versus" | "level";
        MoveRun: {
            /** @description A server's id. Without it, the one that a new run would go to. */
            server?: string | null;
        };
        MovedRun: {
            server: string;
        };
        /** @description Where a room's players are to go. */
        NewHome: {
            room: string;
            /** @description Where players reach its server. */
            url: string;
            webTransport?: components["schemas"]["WebTransportOffer"] | null;
        };
        NewKey: {
            /** @description Your id for a stranger. All of a creator's keys share its missions and its quotas. */
            creator?: string | null;
            name: string;
            scopes: components["schemas"]["Scope"][];
        };
        NewRun: {
            /** @description The result that players get names no account. */
            hideAccounts?: boolean;
            /** @description Your own JSON, for the run's record and events. No mission or player sees it. */
            metadata?: unknown;
            /**
             * @description An id, `id@version` or a digest.
             * @example hold-out
             */
            mission: string;
            params?: Record<string, unknown>;
            placement?: components["schemas"]["Placement"];
            /** @description It may be of a version that is held. Pay nothing for it. */
            practice?: boolean;
            /** @description The oldest `major.minor` of a game server that may take the run. */
            releaseLine?: string | null;
            seats: components["schemas"]["SeatSpec"][];
            /**
             * Format: int64
             * @description Random when left out.
             */
            seed?: number | null;
            timing?: components["schemas"]["TimingOverrides"];
        };
        /** @description One seat, or several that are added together or not at all. */
        NewSeats: components["schemas"]["SeatSpec"] | {
            seats: components["schemas"]["SeatSpec"][];
        };
        /** @description A party, which will be on one team. */
        NewTicket: {
            seats: components["schemas"]["TicketSeat"][];
        };
        OpenedRun: {
            id: string;
            seats: components["schemas"]["SeatTicket"][];
            server: string;
        };
        /** @enum {string} */
        Outcome: "complete" | "failed" | "won" | "draw" | "abandoned" | "error";
        /** @description A setting that a run may give. */
        Param: {
            /** @description Null leaves the choice to the mission. */
            default: unknown;
            description: string;
            /** Format: double */
            max?: number | null;
            /** Format: double */
            min?: number | null;
            type: components["schemas"]["ParamType"];
        };
        /** @enum {string} */
        ParamType: "number" | "integer" | "boolean" | "string" | "json";
        /** @enum {string} */
        Phase: "gathering" | "countdown" | "live" | "ended";
        Piece: {
            /** @description It is taken only if this is what the API has, so one that comes late or twice changes nothing. */
            after: components["schemas"]["Mark"];
            /** @description In base64. */
            bytes: string;
            /** @description Every player whose seat isn't gone can follow the run to another server. */
            movable: boolean;
            room: string;
            /** @description The bytes are the journal's first, and replace what the API has. */
            startsOver: boolean;
        };
        /** @description Which servers may have a room, when it is opened and whenever it moves. */
        Placement: {
            /**
             * @description A server must have them all.
             * @default {}
             */
            labels?: {
                [key: string]: string;
            };
        };
        /** @description For one player, or with `players` for a party. */
        PlayLevel: {
            /**
             * @description Left out for a guest, whom the level must admit.
             * @default null
             */
            account?: string | null;
            data?: unknown;
            /** @default null */
            name?: string | null;
            /**
             * @default {
             *       "labels": {}
             *     }
             */
            placement?: components["schemas"]["Placement"];
            /**
             * @description They get places in one room.
             * @default null
             */
            players?: components["schemas"]["LevelPlayer"][] | null;
            /**
             * @description With `private`, it may be of a version that is held.
             * @default false
             */
            practice?: boolean;
            /**
             * @description Your name for a room that only requests with this name lead to.
             * @default null
             */
            private?: string | null;
        };
        Published: {
            digest: components["schemas"]["Digest"];
            /** @description It waits for review. If it is to be current, it will be once it is live. */
            held?: boolean;
            mission: string;
            version: string;
        };
        /** @description The database stores it as JSON, so no field is renamed, and a new one has a default. */
        Queue: {
            /**
             * Format: double
             * @description How far from a ticket's rating others may be at first.
             */
            band?: number;
            /**
             * Format: double
             * @description How much farther for each second that it has waited.
             */
            bandPerS?: number;
            /**
             * Format: double
             * @description Bots take the seats that are left once a ticket has waited this long. Never if left out.
             */
            botsAfterS?: number | null;
            /** @description Each ticket that is matched makes the event `ticket.matched`. */
            events?: boolean;
            /** Format: double */
            expireAfterS?: number;
            hideAccounts?: boolean;
            /**
             * Format: int32
             * @description The most that tickets fill a live run up to. The manifest's most if left out.
             */
            maxPlayers?: number | null;
            /** @description An id, `id@version` or a digest. An id means the version that is current at each match. */
            mission: string;
            params?: Record<string, unknown>;
            placement?: components["schemas"]["Placement"];
            /**
             * Format: int32
             * @description How many a match wants. The manifest's most if left out.
             */
            players?: number | null;
            timing?: components["schemas"]["TimingOverrides"];
        };
        QueueEntry: components["schemas"]["Queue"] & {
            name: string;
            /**
             * Format: int64
             * @description Its tickets that are waiting.
             */
            waiting: number;
        };
        QueuePage: {
            next?: string | null;
            queues: components["schemas"]["QueueEntry"][];
        };
        Receipt: (components["schemas"]["Mark"] & {
            /** @enum {string} */
            is: "stored";
        }) | {
            /** @enum {string} */
            is: "early";
        } | {
            /** @enum {string} */
            is: "unwanted";
        } | (components["schemas"]["NewHome"] & {
            /** @enum {string} */
            is: "moved";
        });
        /** @description One for each piece, in their order. */
        Receipts: {
            receipts: components["schemas"]["Receipt"][];
        };
        /** @description What has become of a server's rooms since its last heartbeat. */
        RoomChanges: {
            /**
             * Format: int32
             * @description Counts its heartbeats.
             */
            beat: number;
            gone: string[];
            /** @description Differs for each start of the server. */
            instance: string;
            /** @description Then `rooms` are all that it has. Otherwise the API must have taken the beat before. */
            isWhole: boolean;
            rooms: components["schemas"]["RoomNews"][];
        };
        RoomList: {
            rooms: components["schemas"]["RoomStatus"][];
        };
        /** @description As much of a room's status as the API follows. */
        RoomNews: {
            /**
             * @description Somebody has joined its run.
             * @default false
             */
            came?: boolean;
            /** @default false */
            confirmed?: boolean;
            /** @default null */
            digest?: components["schemas"]["Digest"] | null;
            /** @default  */
            id?: string;
            /**
             * @description Empty while no seat is.
             * @default []
             */
            open?: number[];
            /**
             * Format: int32
             * @default 0
             */
            players?: number;
            /** @default null */
            run?: string | null;
        };
        RoomStatus: {
            /** Format: int32 */
            capacity: number;
            digest?: components["schemas"]["Digest"] | null;
            id: string;
            mission: string;
            /** @description The open seats of each team. */
            open?: number[] | null;
            phase?: components["schemas"]["Phase"] | null;
            /**
             * Format: int32
             * @description The players that are connected.
             */
            players: number;
            run?: string | null;
            seats?: components["schemas"]["SeatStatus"][] | null;
        };
        RosterEntry: {
            account: string;
            bot: boolean;
            party?: string | null;
            save?: components["schemas"]["SaveFate"] | null;
            seat: components["schemas"]["SeatIndex"];
            team?: components["schemas"]["TeamIndex"] | null;
        };
        /** @description A change of a run's status: the body of a webhook, and an entry of `GET /events`. */
        RunEvent: {
            data: components["schemas"]["RunRecord"];
            /** @description The same on every delivery, and the `webhook-id` header. */
            id: string;
            /** @description For `ticket.matched`, whose `data` is the run that it is in. */
            ticket?: string | null;
            /** Format: date-time */
            timestamp: string;
            /** @description `run.open`, `run.ended`, `run.lost` or `run.closed`; or `ticket.matched`, from a queue that asks for that. */
            type: string;
        };
        RunPage: {
            /** @description Pass it as `after` for the next page; null on the last. */
            next?: string | null;
            runs: components["schemas"]["RunRecord"][];
        };
        RunRecord: {
            /** Format: date-time */
            endedAt?: string | null;
            id: string;
            /**
             * Format: date-time
             * @description When its server last listed its room.
             */
            lastHeardAt: string;
            metadata?: unknown;
            mission: string;
            /**
             * Format: int32
             * @description How often it has gone on on another server, by a move or a failover.
             */
            moves?: number;
            /** @description The open seats of each team, when its server last listed its room. */
            open: number[];
            /** Format: date-time */
            openedAt: string;
            practice?: boolean;
            /**
             * @description For a lost run: `noShow`, `serverSilent` or `roomVanished`. For a closed one: `closedByBackend`.
             *     For an ended one whose result the database has damaged: `resultDamaged`.
             */
            reason?: string | null;
            result?: components["schemas"]["RunResult"] | null;
            roster?: components["schemas"]["RosterEntry"][];
            /** @description Where it is now, or where it ended. */
            server: string;
            status: components["schemas"]["RunStatus"];
            version: string;
        };
        /** @description A run's result. Times are seconds since it went live, to the millisecond. */
        RunResult: {
            /**
             * Format: int32
             * @description One more than the retries that were used.
             */
            attempts: number;
            digest: components["schemas"]["Digest"];
            /** Format: double */
            durationS: number;
            /** @description Started from the open lobby, or by a creator: pay nothing for it. */
            guest: boolean;
            mission: string;
            outcome: components["schemas"]["Outcome"];
            /** @description The params in force, defaults included. */
            params: Record<string, unknown>;
            /** @description `forfeit`, `timeLimit`, `endedByBackend`, the mission's words for a failure, or the cause of an error. */
            reason?: string | null;
            run: string;
            scores: {
                [key: string]: number;
            };
            seats: components["schemas"]["SeatResult"][];
            timing?: components["schemas"]["TimingOverrides"] | null;
            version: string;
            winner?: components["schemas"]["TeamIndex"] | null;
        };
        /** @enum {string} */
        RunStatus: "open" | "ended" | "lost" | "closed";
        SaveAnswer: {
            /** @description As it is now. */
            save?: unknown;
        };
        /** @enum {string} */
        SaveFate: "written" | "refused";
        /** @description A level room reads an account's save, or writes it. */
        SaveRequest: {
            account: string;
            write?: components["schemas"]["SaveWrite"] | null;
        };
        /** @description A new value for an account's save. */
        SaveWrite: {
            /** @description Of the value that the mission was given. It is written only over that. */
            over: components["schemas"]["Digest"];
            value: unknown;
        };
        /** @enum {string} */
        Scope: "read" | "runs" | "publish" | "operate";
        ScoreLabel: {
            label: string;
            name: string;
            of: components["schemas"]["Scorer"];
            /** @description It is in seconds, and shows as a time. Such a score is blank until it is set; any other is 0. */
            time: boolean;
        };
        /** @enum {string} */
        Scorer: "seat" | "team" | "run";
        /**
         * Format: int32
         * @description A place on a run's roster, counted from 0. A run never reuses one.
         */
        SeatIndex: number;
        SeatResult: {
            account: string;
            bot: boolean;
            /** Format: double */
            connectedS: number;
            /**
             * Format: double
             * @description The part of `connectedS` in which it could not be idle: it was out of play, or the mission excused it.
             */
            excusedS?: number | null;
            /** Format: double */
            idleS: number;
            /**
             * Format: double
             * @description When the seat was added; null for the original roster.
             */
            joinedS?: number | null;
            /** @description The backend removed it. */
            kicked?: boolean;
            /**
             * Format: double
             * @description When its player was last there; null unless the seat is gone.
             */
            leftS?: number | null;
            /** Format: int32 */
            outsideYesVotes: number;
            /** @description Players are not told it. */
            party?: string | null;
            /**
             * Format: int32
             * @description Its placing in a race or a free-for-all, from 1, if the mission gave it one.
             */
            place?: number | null;
            /** Format: int32 */
            sabotage: number;
            save?: components["schemas"]["SaveWrite"] | null;
            scores: {
                [key: string]: number;
            };
            seat: components["schemas"]["SeatIndex"];
            /** @description The roster's, whichever team the mission had it play for. */
            team: components["schemas"]["TeamIndex"];
            /** Format: double */
            teamDamage: number;
            /** Format: int32 */
            teamKills: number;
            votedOut: boolean;
            /** Format: double */
            worstTeamDamageShare: number;
        };
        /** @description One seat of a roster. */
        SeatSpec: {
            account: string;
            /** @description Played by the server. */
            bot?: boolean;
            /** @description For the mission: a loadout, say. */
            data?: unknown;
            /** @description Shown to players. */
            name?: string | null;
            /** @description Seats of one party came together; their votes against each other weigh less with a backend. */
            party?: string | null;
            team?: components["schemas"]["TeamIndex"];
        };
        /** @enum {string} */
        SeatState: "waiting" | "present" | "dropped" | "gone";
        SeatStatus: {
            account: string;
            bot?: boolean;
            seat: components["schemas"]["SeatIndex"];
            state: components["schemas"]["SeatState"];
            team: components["schemas"]["TeamIndex"];
            votedOut?: boolean;
        };
        SeatTicket: {
            account: string;
            /** @description Null for a bot. */
            joinUrl?: string | null;
            seat: components["schemas"]["SeatIndex"];
            team: components["schemas"]["TeamIndex"];
        };
        ServerEntry: {
            /** Format: int32 */
            capacity: number;
            draining: boolean;
            id: string;
            labels?: {
                [key: string]: string;
            };
            /**
             * Format: int32
             * @description How late its ticks start.
             */
            latenessMs: number;
            /** Format: int32 */
            maxRuns?: number | null;
            /** Format: int32 */
            players: number;
            reachable: boolean;
            release?: string | null;
            /** Format: int32 */
            reportsWaiting: number;
            /** Format: int32 */
            rooms: number;
            /** Format: int32 */
            runs: number;
            /**
             * Format: int32
             * @description The age of the oldest record of a journal that the API doesn't have yet.
             */
            unshippedMs?: number;
            url: string;
        };
        ServerList: {
            servers: components["schemas"]["ServerEntry"][];
        };
        SetCurrent: {
            version: string;
        };
        SetState: {
            state: components["schemas"]["VersionState"];
        };
        /** @description A room's figures since one process began to play it. A later one of the same `stint` replaces it. */
        Statement: {
            /** Format: int64 */
            cpuUs: number;
            /** @description Why a level's mission failed. */
            failure?: string | null;
            /** Format: int64 */
            fuel: number;
            log: components["schemas"]["MissionLog"];
            mission: string;
            /** Format: int64 */
            playerMs: number;
            run?: string | null;
            stint: string;
            version: string;
        };
        Team: {
            /** Format: int32 */
            max: number;
            /**
             * Format: int32
             * @description The fewest seats of a roster that has this team.
             */
            min: number;
            name: string;
        };
        /**
         * Format: int32
         * @description A team of the mission's manifest, counted from 0.
         */
        TeamIndex: number;
        TicketRecord: {
            id: string;
            queue: string;
            run?: string | null;
            /** @description Empty until it is matched. The join URLs are fresh. */
            seats: components["schemas"]["SeatTicket"][];
            status: components["schemas"]["TicketStatus"];
        };
        TicketSeat: {
            account: string;
            data?: unknown;
            name?: string | null;
        };
        /** @enum {string} */
        TicketStatus: "waiting" | "matched" | "cancelled" | "expired";
        /** @description A timing in seconds. In a manifest or a request, what is left out is not changed. */
        TimingOverrides: {
            /**
             * Format: double
             * @description The distance that counts as going somewhere, in metres.
             * @default null
             */
            afkProgressM?: number | null;
            /**
             * Format: double
             * @description The part of each inactive stretch that is free.
             * @default null
             */
            afkS?: number | null;
            /**
             * Format: double
             * @description How long the room stays after the result.
             * @default null
             */
            closeAfterS?: number | null;
            /**
             * Format: double
             * @description How long inputs are held before a round goes live.
             * @default null
             */
            countdownS?: number | null;
            /**
             * Format: double
             * @description The wait for the rest of the roster, from the first arrival.
             * @default null
             */
            gatherS?: number | null;
            /**
             * Format: double
             * @description A dropped seat's time to come back, and an added seat's time to come.
             * @default null
             */
            graceS?: number | null;
            /**
             * Format: double
             * @description The longest a run stays live.
             * @default null
             */
            maxRunS?: number | null;
            /**
             * Format: double
             * @description How long a ready room waits for its first player.
             * @default null
             */
            noShowS?: number | null;
            /**
             * Format: double
             * @description How long the report is retried.
             * @default null
             */
            reportForS?: number | null;
            /**
             * Format: double
             * @description The pause between a round's end and the next round's lock.
             * @default null
             */
            roundEndS?: number | null;
        };
        /** @description What came of compiling a version on a game server, and letting bots play it. */
        Trial: {
            games: components["schemas"]["TrialGame"][];
            /** @description Why it could not be played at all. */
            problem?: string | null;
        };
        TrialGame: {
            /** Format: int32 */
            bots: number;
            /**
             * Format: double
             * @description With the bots' own.
             */
            cpuS: number;
            /** Format: int64 */
            fuelToStart: number;
            outcome?: components["schemas"]["Outcome"] | null;
            /** Format: int64 */
            peakEntities: number;
            /** Format: int64 */
            peakFuelInATick: number;
            /** Format: int64 */
            peakMemoryBytes: number;
            /** Format: double */
            playedS: number;
            reason?: string | null;
        };
        UsageEntry: {
            /** Format: double */
            cpuS: number;
            /** Format: double */
            fuel: number;
            /** @description The run's or the mission's id, or the creator. */
            of: string;
            /** Format: double */
            playerS: number;
            /** Format: int64 */
            runs: number;
        };
        UsagePage: {
            next?: string | null;
            usage: components["schemas"]["UsageEntry"][];
        };
        VersionEntry: {
            /** @description Null for the operator's. */
            creator?: string | null;
            digest: components["schemas"]["Digest"];
            mission: string;
            state: components["schemas"]["VersionState"];
            trial?: components["schemas"]["Trial"] | null;
            version: string;
        };
        VersionPage: {
            next?: string | null;
            versions: components["schemas"]["VersionEntry"][];
        };
        /** @enum {string} */
        VersionState: "held" | "live" | "disabled";
        Watching: {
            /** @description A page that shows it to whoever has this, until nobody has looked for two minutes. */
            url: string;
        };
        /** @description How a server takes WebTransport. It is in its health, and from there in every join token. */
        WebTransportOffer: {
            /** @description `HOST:PORT`, if those aren't the join URL's. */
            address?: string | null;
            /** @description The SHA-256 hashes of its certificate and of the next, in base64. */
            certificates: string[];
        };
        /** @description The API's answer to a heartbeat with changes. */
        Wishes: {
            /** @description The rooms that it has not settled. The next beat has each as changed or as gone. */
            again: string[];
            /** @description It has missed a beat, as after a restore of its database. */
            wantsAll: boolean;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    getAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                account: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Empty for one that has neither. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccountRecord"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    eraseAccount: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                account: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Erased. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erased"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    publishArtifact: {
        parameters: {
            query?: {
                /** @description `false` leaves the mission's bare id on the version that it means now, or on none. */
                current?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/wasm": components["schemas"]["File"];
            };
        };
        responses: {
            /** @description Known already. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Published. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getArtifact: {
        parameters: {
            query?: {
                /** @description In the URL that game servers are given, instead of the API key. */
                token?: string;
            };
            header?: never;
            path: {
                digest: components["schemas"]["Digest"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The artifact. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/wasm": components["schemas"]["File"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listAudit: {
        parameters: {
            query?: {
                /** @description A key's id, or `root`. */
                key?: string;
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of changes. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listEvents: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of events. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    findRun: {
        parameters: {
            query?: {
                /** @description As the welcome's `findUrl` has it. */
                token?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The run is played there. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FoundRun"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    shipJournals: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Batch"];
            };
        };
        responses: {
            /** @description What became of each piece. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Receipts"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listKeys: {
        parameters: {
            query?: {
                creator?: string;
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of keys, revoked ones too. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    createKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewKey"];
            };
        };
        responses: {
            /** @description The key, this once. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MadeKey"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    revokeKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description No API process takes it any more. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listLevelFailures: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of failures. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LevelFailurePage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    playLevel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example city */
                mission: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["PlayLevel"] | null;
            };
        };
        responses: {
            /** @description A place is kept for 30 seconds. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["LevelTicket"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getCaller: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The key. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Caller"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listMissions: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The missions. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MissionList"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getBoard: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path: {
                id: string;
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of entries. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BoardPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    setCurrentVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetCurrent"];
            };
        };
        responses: {
            /** @description The version that is current now. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Published"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    exchangeSave: {
        parameters: {
            query?: {
                /** @description As the URL was given. */
                token?: string;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SaveRequest"];
            };
        };
        responses: {
            /** @description The save, after any write. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SaveAnswer"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The version. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VersionEntry"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    setVersionState: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                version: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetState"];
            };
        };
        responses: {
            /** @description The version. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VersionEntry"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listQueues: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of queues. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["QueuePage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    putQueue: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Queue"];
            };
        };
        responses: {
            /** @description The queue, with its defaults. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Queue"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    deleteQueue: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Deleted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    createTicket: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewTicket"];
            };
        };
        responses: {
            /** @description It is waiting. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MadeTicket"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    fetchRecording: {
        parameters: {
            query?: {
                /** @description As the URL was given. */
                token?: string;
            };
            header?: never;
            path: {
                run: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The journal. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": components["schemas"]["File"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    fetchJournal: {
        parameters: {
            query?: {
                /** @description How many bytes it has already. */
                from?: number;
            };
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The journal so far. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": components["schemas"]["File"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    uploadJournal: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": components["schemas"]["File"];
            };
        };
        responses: {
            /** @description Taken. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    removePlayer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                room: string;
                account: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Removed, now or before. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    reportResult: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["RunResult"];
            };
        };
        responses: {
            /** @description Taken, now or before. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    fetchSnapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The last snapshot. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": components["schemas"]["File"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    uploadSnapshot: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": components["schemas"]["File"];
            };
        };
        responses: {
            /** @description Taken, or no longer wanted. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    sendStatement: {
        parameters: {
            query?: {
                /** @description As the URL was given. */
                token?: string;
            };
            header?: never;
            path: {
                room: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Statement"];
            };
        };
        responses: {
            /** @description Taken. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listRuns: {
        parameters: {
            query?: {
                status?: "open" | "ended" | "lost" | "closed";
                outcome?: "complete" | "failed" | "won" | "draw" | "abandoned" | "error";
                mission?: string;
                version?: string;
                /** @description Who owns its mission. */
                creator?: string;
                account?: string;
                /** @description Only live runs that had an open seat at the last sweep, about two seconds ago. */
                openSeat?: boolean;
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of runs. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    openRun: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key and body gets the same run. */
                "Idempotency-Key"?: string;
            };
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewRun"];
            };
        };
        responses: {
            /** @description The run is placed, and its room is ready. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OpenedRun"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The run. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunRecord"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    closeRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Closed. A run that has ended keeps its result. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    endRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is `abandoned`, unless it had ended already. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getRunLog: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Oldest first. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MissionLog"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    moveRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["MoveRun"] | null;
            };
        };
        responses: {
            /** @description It is played there. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MovedRun"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getReplay: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The journal, for `runhost replay`. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/octet-stream": components["schemas"]["File"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    addSeat: {
        parameters: {
            query?: never;
            header?: {
                /** @description A repeat with the same key and body gets the same seat. */
                "Idempotency-Key"?: string;
            };
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["NewSeats"];
            };
        };
        responses: {
            /** @description The new seat, or with `seats` all of them. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AddedSeats"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    kickSeat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                seat: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Kicked, now or before. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    renewJoinUrl: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                seat: number;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The seat. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SeatTicket"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    watchRun: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A game server shows it. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Watching"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listServers: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The servers. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerList"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    sendHeartbeat: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Heartbeat"];
            };
        };
        responses: {
            /** @description Its changes are noted. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Wishes"];
                };
            };
            /** @description Noted; it had none. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    forgetServer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is listed no more. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    drainServer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is draining. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    undoDrain: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It takes rooms. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listRooms: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The rooms, as the server last listed them. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RoomList"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    closeRoom: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
                room: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Closed, now or before. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getTicket: {
        parameters: {
            query?: {
                /** @description Holds the answer for up to this long, while the ticket is waiting. */
                waitS?: number;
            };
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The ticket. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TicketRecord"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    cancelTicket: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It will never be matched. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    getUsage: {
        parameters: {
            query?: {
                /** @description `mission` if left out. */
                by?: "run" | "mission" | "creator";
                run?: string;
                mission?: string;
                creator?: string;
                /** @description A room counts wholly at the time that it was first heard of. */
                from?: string;
                to?: string;
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of sums. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UsagePage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listVersions: {
        parameters: {
            query?: {
                mission?: string;
                creator?: string;
                state?: "held" | "live" | "disabled";
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of versions. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["VersionPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    listFailedWebhooks: {
        parameters: {
            query?: {
                /** @description The `next` of the page before. */
                after?: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page of webhooks. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["FailedWebhookPage"];
                };
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
    redeliverWebhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                event: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description It is due, and has all its tries again. */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description Refused; `code` says why. */
            "4XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
            /** @description Not now; `retryable` says whether to try again. */
            "5XX": {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErrorBody"];
                };
            };
        };
    };
}
