"""The words of evtui's own labels and of the web platform, which are no program's data.

A word that is missing here is only masked needlessly.
"""

_LABELS = """
    XHR abort bound held body crypto edit event fetch finish import key load loading message
    module network of on parse parsing port HTML press read release report rejections run script
    storage the timer timeout type in window document page while time passes eval at compiled
    stdin index main app arrayBuffer blob bytes formData json text digest encrypt decrypt sign
    verify generateKey deriveKey deriveBits importKey exportKey wrapKey unwrapKey open
    deleteDatabase transaction add put get getAll ~ . .. delete clear count openCursor http https
    node localhost true false anonymous resolve reject
"""
_HTTP_METHODS = "GET HEAD POST PUT PATCH DELETE OPTIONS CONNECT TRACE QUERY"
_NODE_EVENTS = """
    beforeExit exit uncaughtException uncaughtExceptionMonitor unhandledRejection rejectionHandled
    warning close connect connection data drain end error listening readable request response
"""
_DOM_EVENTS = """
    DOMContentLoaded readystatechange pageshow pagehide beforeunload unload visibilitychange
    hashchange popstate online offline unhandledrejection rejectionhandled messageerror click
    dblclick auxclick contextmenu wheel mousedown mouseup mousemove mouseover mouseout mouseenter
    mouseleave pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave
    pointercancel touchstart touchmove touchend touchcancel keydown keypress keyup beforeinput
    input change select selectionchange submit reset invalid focus blur focusin focusout copy cut
    paste dragstart drag dragenter dragover dragleave drop dragend scroll scrollend resize
    fullscreenchange toggle cancel transitionrun transitionstart transitionend transitioncancel
    animationstart animationiteration animationend animationcancel loadstart progress loadend
    success blocked complete upgradeneeded play playing pause ended timeupdate
"""
_EVENT_TARGETS = """
    AbortSignal Animation BroadcastChannel EventSource EventTarget FileReader IDBDatabase
    IDBOpenDBRequest IDBRequest IDBTransaction MediaQueryList MessagePort WebSocket Worker
    XMLHttpRequest XMLHttpRequestUpload img link iframe
"""
_ATTRIBUTE_VALUES = """
    button checkbox radio password hidden number email search url display none block flex grid
    inline visibility visible opacity color background background-color background-image width
    height top left transform transition
"""

OWN_WORDS = frozenset(
    (
        _LABELS + _HTTP_METHODS + _NODE_EVENTS + _DOM_EVENTS + _EVENT_TARGETS + _ATTRIBUTE_VALUES
    ).split()
)
