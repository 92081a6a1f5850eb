import EventEmitter from 'events'
export default class extends EventEmitter {}
(async () => console.log('a statement of its own'))()
