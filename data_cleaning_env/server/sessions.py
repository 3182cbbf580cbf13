"""Private sessions: who holds a slot, for how long, and who makes way when the server is full."""

import asyncio
import secrets
from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from time import monotonic
from typing import Any

from data_cleaning_env.episode import Episode
from data_cleaning_env.errors import Conflict, ServerFull
from data_cleaning_env.settings import Settings

GONE = "There is no episode in this session: none was started, or it is gone after expiry or a restart. Call reset."
_SESSION_BYTES = 24_000
# Newcomers may fill only this share of the memory, which leaves room for episodes in play to grow.
_ADMITTED_SHARE = 0.8


def new_id() -> str:
    return secrets.token_hex(16)


@dataclass(eq=False, slots=True)
class Session:
    id: str = field(default_factory=new_id)
    # A connection holds its slot until it closes or idles out, so it never makes way for a newcomer.
    connected: bool = False
    episode: Episode | None = None
    # Set while calls that name no session reach this one from that address.
    address: str | None = None
    weight: int = 0
    seen: float = 0.0
    waiting: int = 0
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    request_ids: set[str] = field(default_factory=set)
    last_step: bytes | None = None  # a digest of the latest step, if it had a request_id
    # What an interface keeps beside the episode, and for as long. Its `weight`, if it has one, is counted.
    extra: Any = None

    @property
    def table_weight(self) -> int:
        return self.episode.table_weight if self.episode else 0

    def playing(self) -> Episode:
        if self.episode is None:
            raise Conflict(GONE)
        return self.episode


class SessionStore:
    """Used only from the event loop, so it needs no lock."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._all: OrderedDict[str, Session] = OrderedDict()  # least recently used first
        self._spare: OrderedDict[str, Session] = OrderedDict()  # finished, or started by a one-off call
        self._unplayed: OrderedDict[str, Session] = OrderedDict()  # named by a client, and yet to take a step
        self._by_address: dict[str, Session] = {}
        self._lost: OrderedDict[str, None] = OrderedDict()
        self.weight = 0

    def __len__(self) -> int:
        return len(self._all)

    def get(self, session_id: str) -> Session | None:
        return self._all.get(session_id)

    def at_address(self, address: str) -> Session | None:
        return self._by_address.get(address)

    def was_lost(self, session_id: str) -> bool:
        """Whether the session expired or made way recently."""
        return session_id in self._lost

    def has_room_to_grow(self, session: Session) -> bool:
        """Whether the memory is within its limit, once the spare sessions have made way."""
        most = self._settings.max_memory_bytes
        if self.weight > most:
            for spare in [other for other in self._spare.values() if other is not session and not other.waiting]:
                if self.weight > most:
                    self._lose(spare)
        return self.weight <= most

    def admit(self, session: Session) -> None:
        """Give the session a slot, unless it has one."""
        if session.id not in self._all:
            self._make_room(session, 1, 0)
            session.seen = monotonic()
            self._all[session.id] = session
            self._lost.pop(session.id, None)

    def begin(self, session: Session, episode: Episode, weight: int) -> None:
        """Put a new episode in the session. If it does not fit, the old one stays."""
        self.admit(session)
        self._make_room(session, 0, _SESSION_BYTES + weight - session.weight)
        self._unlink_address(session)
        session.episode, session.last_step, session.extra = episode, None, None
        session.request_ids.clear()
        self.update(session, weight)

    def link_address(self, session: Session, address: str) -> None:
        """Let calls that name no session reach this one from `address`, unless it holds a user's own table."""
        if earlier := self._by_address.get(address):
            self._unlink_address(earlier)
        if session.playing().task.family != "custom":
            session.address = address
            self._by_address[address] = session
        self._unplayed.pop(session.id, None)
        self._spare[session.id] = session

    def update(self, session: Session, weight: int | None = None) -> None:
        """Note that the session was used, and what it weighs now."""
        key, episode = session.id, session.episode
        if episode is None or self._all.get(key) is not session:
            return
        session.seen = monotonic()
        self._all.move_to_end(key)
        if weight is not None:
            self.weight += _SESSION_BYTES + weight - session.weight
            session.weight = _SESSION_BYTES + weight
        if not session.connected:
            self._spare.pop(key, None)
            self._unplayed.pop(key, None)
            if episode.done:
                self._spare[key] = session
            elif not episode.steps:
                self._unplayed[key] = session

    def remove(self, session: Session) -> None:
        if self._all.get(session.id) is session:
            for index in (self._all, self._spare, self._unplayed):
                index.pop(session.id, None)
            self._unlink_address(session)
            self.weight -= session.weight
        session.episode, session.extra, session.weight = None, None, 0

    def expire(self) -> None:
        for session in list(self._idle(self._all, self._settings.idle_seconds)):
            if not session.waiting:
                self._lose(session)

    def _idle(self, index: OrderedDict[str, Session], seconds: float) -> Iterator[Session]:
        deadline = monotonic() - seconds
        return takewhile(lambda session: session.seen < deadline, index.values())

    def _make_room(self, newcomer: Session, slots: int, weight: int) -> None:
        slots += len(self._all) - self._settings.max_sessions
        excess = self.weight + weight - _ADMITTED_SHARE * self._settings.max_memory_bytes if weight > 0 else 0
        if slots <= 0 and excess <= 0:
            return
        leaving = []
        for index in (self._spare.values(), self._idle(self._unplayed, self._settings.unplayed_seconds)):
            for session in index:
                if slots <= 0 and excess <= 0:
                    break
                if session is not newcomer and not session.waiting:
                    leaving.append(session)
                    slots, excess = slots - 1, excess - session.weight
        if slots > 0 or excess > 0:
            limit = "max_sessions" if slots > 0 else "max_memory_bytes"
            raise ServerFull(f"The server is full ({limit}). Try again when an episode has ended.")
        for session in leaving:
            self._lose(session)

    def _lose(self, session: Session) -> None:
        self.remove(session)
        self._lost[session.id] = None
        if len(self._lost) > self._settings.max_sessions:
            self._lost.popitem(last=False)

    def _unlink_address(self, session: Session) -> None:
        if session.address is not None:
            del self._by_address[session.address]
            session.address = None
