// One end of a simulated socket. `system/sockets.py` decides what it has to report.

const { ask } = require('../../../js/channel.js');
const clock = require('../../../js/clock.js');
const { host } = require('../../../../runtime/js/settings.js');
const { OpenHandle, queueClose, queueSocket, queueSocketNow } = require('../io.js');

const FULL_READ = 65_536;
const chargeForCall = clock.meter('socket_call');
/** @type {Map<number, SocketHandle>} */
const handles = new Map();

class SocketHandle extends OpenHandle {
  /** @type {(() => void) | undefined} */
  cancel;
  hasShutDown = false;

  /** @param {string} name @param {(event: string, detail: any) => void} onEvent */
  constructor(name, onEvent, id = ask('socket', 'create', 0)[0]) {
    super(name);
    this.name = name;
    this.id = id;
    this.onEvent = onEvent;
    handles.set(id, this);
  }

  /** @type {(name: string, ...given: unknown[]) => any} */
  call(name, ...given) {
    chargeForCall();
    const [result, woken] = ask('socket', name, this.id, ...given);
    this.hasShutDown ||= name === 'shutdown';
    for (const [id, event] of woken) {
      const hasRead = id === this.id && name === 'event' && result[0] === 'data';
      // Node 10's libuv also goes straight on to the end, once both directions are shut.
      handles
        .get(id)
        ?.wake(
          event,
          hasRead &&
            (result[1].length === FULL_READ ||
              (host.hasEarlyStreams && this.hasShutDown && event === 'end')),
        );
    }
    return result;
  }

  /** @param {string} event @param {boolean} isInThisPoll */
  wake(event, isInThisPoll) {
    const deliver = () => this.onEvent(.../** @type {[string, any]} */ (this.call('event')));
    this.cancel = (isInThisPoll ? queueSocketNow : queueSocket)(
      `${this.name}: ${event}`,
      deliver,
      this.id,
    );
  }

  /** @param {() => void} onClosed */
  release(onClosed, resets = false) {
    this.cancel?.();
    this.call('close', resets);
    this.close();
    handles.delete(this.id);
    queueClose(`${this.name}: close`, onClosed);
  }
}

module.exports = { SocketHandle };
