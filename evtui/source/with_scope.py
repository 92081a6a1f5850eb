"""Keeps the probes' names away from the object of a `with` statement, which may be a Proxy.

A second `with`, just inside the program's, holds those names. Its own expression can use no name,
since that would be looked up in the program's object too. So the holder is left for a moment where
a literal reaches it, on `Boolean.prototype`. None of the program's code runs in between.
"""

from tree_sitter import Node

from evtui.source.rewrite import Rewrite


def shield(rewrite: Rewrite, head: Node) -> None:
    """Probe the parenthesized object, and put the second `with` after it."""
    runtime, activation, laps = rewrite.runtime, rewrite.activation, rewrite.laps
    holder = (
        f"{{__proto__:null,{runtime},get {activation}(){{return {activation}}},"
        f"get {laps}(){{return {laps}}},set {laps}(n){{{laps}=n}}}}"
    )
    place = f"true.constructor.prototype.{runtime}"
    leave = f"(o=>(o===null||o===void 0||({place}={holder}),o))"
    # If the prototype is frozen nothing was left there, and the probes go unshielded.
    fetch = f"[{place}||{{__proto__:null}},delete {place}][0]"
    rewrite.wrap(f"({leave}(", head, f"))with({fetch})")
