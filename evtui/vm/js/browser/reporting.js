// Errors that nothing catches go to the console, and the page lives on.

const { callable } = require('../commands.js');
const { write } = require('../console/console.js');
const { format } = require('../console/format.js');
const { Job, held, request, uncaught } = require('../jobs.js');
const rejections = require('../promises/rejections.js');
const { JobKind, Request, Stream } = require('../settings.js');

/** @type {(prefix: string, error: unknown) => void} */
const report = (prefix, error) => write(Stream.STDERR, `${format([prefix, error])}\n`);

uncaught.onThrow = () => report('Uncaught', uncaught.error);

callable.queueRejectionReport = () => {
  const { unhandled } = rejections.take();
  if (unhandled.length === 0) return;
  const job = new Job(JobKind.REPORT_REJECTIONS, '', unhandled[0].rejectedAt, () => {
    held.delete(job.id);
    unhandled.forEach((cell) => cell.isHandled || report('Uncaught (in promise)', cell.value));
  });
  held.set(job.id, job);
  request(Request.QUEUE_TASK, job);
};
