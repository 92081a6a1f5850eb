const assert = require('assert');
const say = (error) => console.log(error.message, error.stack.split('\n    at ')[0] === `AssertionError [ERR_ASSERTION]: ${error.message}`);
try { assert.ok(1 > 2); } catch (error) { say(error); }
try { assert([1, 2].every((n) => n > 1)); } catch (error) { say(error); }
try { assert.equal(false, true); } catch (error) { say(error); }
try { assert.ok(0, 'my own words'); } catch (error) { say(error); }
(async () => {
  await 0;
  assert.ok(
    [].length > 0,
  );
})().catch(say);
