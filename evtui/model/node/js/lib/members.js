// The public members of Node 24's modules and classes, so that one the model lacks is never a
// silent `undefined`.

const { unmodelled } = require('../../../js/unmodelled.js');

/** @type {Record<string, string>} */
const MEMBERS = {
  Buffer: `
    alloc allocUnsafe allocUnsafeSlow byteLength compare concat copyBytesFrom from isBuffer
    isEncoding of poolSize stringLength`,
  'Buffer.prototype': `
    compare copy equals fill includes indexOf inspect lastIndexOf offset parent readBigInt64BE
    readBigInt64LE readBigUInt64BE readBigUInt64LE readBigUint64BE readBigUint64LE readDoubleBE
    readDoubleLE readFloatBE readFloatLE readInt16BE readInt16LE readInt32BE readInt32LE
    readInt8 readIntBE readIntLE readUInt16BE readUInt16LE readUInt32BE readUInt32LE readUInt8
    readUIntBE readUIntLE readUint16BE readUint16LE readUint32BE readUint32LE readUint8
    readUintBE readUintLE slice subarray swap16 swap32 swap64 toJSON toLocaleString toString
    write writeBigInt64BE writeBigInt64LE writeBigUInt64BE writeBigUInt64LE writeBigUint64BE
    writeBigUint64LE writeDoubleBE writeDoubleLE writeFloatBE writeFloatLE writeInt16BE
    writeInt16LE writeInt32BE writeInt32LE writeInt8 writeIntBE writeIntLE writeUInt16BE
    writeUInt16LE writeUInt32BE writeUInt32LE writeUInt8 writeUIntBE writeUIntLE writeUint16BE
    writeUint16LE writeUint32BE writeUint32LE writeUint8 writeUintBE writeUintLE`,
  Duplex: `from fromWeb toWeb`,
  'FileHandle.prototype': `
    appendFile chmod chown createReadStream createWriteStream datasync getAsyncId read readFile
    readLines readableWebStream readv stat sync truncate utimes write writeFile writev on once`,
  'Hash.prototype': `destroy end on once pipe read setEncoding write`,
  'MessagePort.prototype': `
    addEventListener addListener close dispatchEvent emit eventNames getMaxListeners hasRef
    listenerCount off on once onmessage onmessageerror postMessage ref removeAllListeners
    removeEventListener removeListener setMaxListeners start unref`,
  Readable: `ReadableState _fromList from fromWeb toWeb wrap`,
  'Readable.prototype': `
    addListener closed compose destroy destroyed drop errored every filter find flatMap forEach
    isPaused iterator map off on pause pipe push read readable readableAborted readableBuffer
    readableDidRead readableEncoding readableEnded readableFlowing readableHighWaterMark
    readableLength readableObjectMode reduce removeAllListeners removeListener resume
    setEncoding some take toArray unpipe unshift wrap _readableState _undestroy`,
  'Socket.prototype': `
    address bufferSize connect destroySoon end getTypeOfService pause pending read readyState
    ref resetAndDestroy resume setKeepAlive setNoDelay setTimeout setTypeOfService unref`,
  Writable: `WritableState fromWeb toWeb`,
  'Writable.prototype': `
    closed cork destroy destroyed end errored pipe setDefaultEncoding uncork writable
    writableAborted writableBuffer writableCorked writableEnded writableFinished
    writableHighWaterMark writableLength writableNeedDrain writableObjectMode write
    _undestroy _writableState`,
  assert: `Assert CallTracker partialDeepStrictEqual`,
  buffer: `
    Blob Buffer File INSPECT_MAX_BYTES SlowBuffer atob btoa constants isAscii isUtf8 kMaxLength
    kStringMaxLength resolveObjectURL transcode`,
  crypto: `
    Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH Hash Hmac KeyObject
    Sign Verify X509Certificate argon2 argon2Sync checkPrime checkPrimeSync constants
    createCipheriv createDecipheriv createDiffieHellman createDiffieHellmanGroup createECDH
    createHash createHmac createMac createPrivateKey createPublicKey createSecretKey createSign
    createVerify decapsulate diffieHellman encapsulate fips generateKey generateKeyPair
    generateKeyPairSync generateKeySync generatePrime generatePrimeSync getCipherInfo getCiphers
    getCurves getDiffieHellman getFips getHashes getMacs getRandomValues hash hkdf hkdfSync
    parsePKCS12 pbkdf2 pbkdf2Sync privateDecrypt privateEncrypt prng pseudoRandomBytes
    publicDecrypt publicEncrypt randomBytes randomFill randomFillSync randomInt randomUUID
    randomUUIDv7 rng scrypt scryptSync secureHeapUsed setEngine setFips sign subtle
    timingSafeEqual verify webcrypto`,
  dns: `
    ADDRCONFIG ADDRGETNETWORKPARAMS ALL BADFAMILY BADFLAGS BADHINTS BADNAME BADQUERY BADRESP
    BADSTR CANCELLED CONNREFUSED DESTRUCTION EOF FILE FORMERR LOADIPHLPAPI NODATA NOMEM NONAME
    NOTFOUND NOTIMP NOTINITIALIZED REFUSED Resolver SERVFAIL TIMEOUT V4MAPPED
    getDefaultResultOrder getServers lookup lookupService promises resolve resolve4 resolve6
    resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa
    resolveSrv resolveTlsa resolveTxt reverse setDefaultResultOrder setServers`,
  'dns.promises': `
    ADDRGETNETWORKPARAMS BADFAMILY BADFLAGS BADHINTS BADNAME BADQUERY BADRESP BADSTR CANCELLED
    CONNREFUSED DESTRUCTION EOF FILE FORMERR LOADIPHLPAPI NODATA NOMEM NONAME NOTFOUND NOTIMP
    NOTINITIALIZED REFUSED Resolver SERVFAIL TIMEOUT getDefaultResultOrder getServers lookup
    lookupService resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx
    resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse
    setDefaultResultOrder setServers`,
  events: `
    EventEmitter EventEmitterAsyncResource addAbortListener captureRejectionSymbol
    captureRejections defaultMaxListeners errorMonitor getEventListeners getMaxListeners init
    kMaxEventTargetListeners kMaxEventTargetListenersWarned listenerCount on once
    setMaxListeners usingDomains`,
  fs: `
    Dir Dirent F_OK FileReadStream FileWriteStream R_OK ReadStream Stats Utf8Stream W_OK
    WriteStream X_OK access accessSync appendFile appendFileSync chmod chmodSync chown chownSync
    close closeSync constants copyFile copyFileSync cp cpSync createReadStream createWriteStream
    exists existsSync fchmod fchmodSync fchown fchownSync fdatasync fdatasyncSync fstat
    fstatSync fsync fsyncSync ftruncate ftruncateSync futimes futimesSync glob globSync lchmod
    lchmodSync lchown lchownSync link linkSync lstat lstatSync lutimes lutimesSync mkdir
    mkdirSync mkdtemp mkdtempDisposableSync mkdtempSync open openAsBlob openSync opendir
    opendirSync promises read readFile readFileSync readSync readdir readdirSync readlink
    readlinkSync readv readvSync realpath realpathSync rename renameSync rm rmSync rmdir
    rmdirSync stat statSync statfs statfsSync symlink symlinkSync truncate truncateSync unlink
    unlinkSync unwatchFile utimes utimesSync watch watchFile write writeFile writeFileSync
    writeSync writev writevSync`,
  'fs.constants': `
    COPYFILE_EXCL COPYFILE_FICLONE COPYFILE_FICLONE_FORCE F_OK O_APPEND O_CREAT O_DIRECT
    O_DIRECTORY O_DSYNC O_EXCL O_NOATIME O_NOCTTY O_NOFOLLOW O_NONBLOCK O_RDONLY O_RDWR O_SYNC
    O_TRUNC O_WRONLY R_OK S_IFBLK S_IFCHR S_IFDIR S_IFIFO S_IFLNK S_IFMT S_IFREG S_IFSOCK
    S_IRGRP S_IROTH S_IRUSR S_IRWXG S_IRWXO S_IRWXU S_IWGRP S_IWOTH S_IWUSR S_IXGRP S_IXOTH
    S_IXUSR UV_DIRENT_BLOCK UV_DIRENT_CHAR UV_DIRENT_DIR UV_DIRENT_FIFO UV_DIRENT_FILE
    UV_DIRENT_LINK UV_DIRENT_SOCKET UV_DIRENT_UNKNOWN UV_FS_COPYFILE_EXCL UV_FS_COPYFILE_FICLONE
    UV_FS_COPYFILE_FICLONE_FORCE UV_FS_O_FILEMAP UV_FS_O_RANDOM UV_FS_O_SEQUENTIAL
    UV_FS_O_SHORT_LIVED UV_FS_O_TEMPORARY UV_FS_SYMLINK_DIR UV_FS_SYMLINK_JUNCTION W_OK X_OK`,
  'fs.promises': `
    access appendFile chmod chown constants copyFile cp glob lchmod lchown link lstat lutimes
    mkdir mkdtemp mkdtempDisposable open opendir readFile readdir readlink realpath rename rm
    rmdir stat statfs symlink truncate unlink utimes watch writeFile`,
  module: `
    Module SourceMap builtinModules constants createRequire enableCompileCache findPackageJSON
    findSourceMap flushCompileCache getCompileCacheDir getSourceMapsSupport globalPaths
    isBuiltin register registerHooks runMain setSourceMapsSupport stripTypeScriptTypes
    syncBuiltinESMExports wrap wrapper`,
  net: `
    BlockList BoundSocket Server Socket SocketAddress Stream connect createConnection
    createServer getDefaultAutoSelectFamily getDefaultAutoSelectFamilyAttemptTimeout isIP isIPv4
    isIPv6 setDefaultAutoSelectFamily setDefaultAutoSelectFamilyAttemptTimeout`,
  os: `
    EOL arch availableParallelism constants cpus devNull endianness freemem getPriority homedir
    hostname loadavg machine networkInterfaces platform release setPriority tmpdir totalmem type
    uptime userInfo version`,
  path: `
    basename delimiter dirname extname format isAbsolute join matchesGlob normalize parse posix
    relative resolve sep toNamespacedPath win32`,
  perf_hooks: `
    Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList PerformanceResourceTiming constants createHistogram
    createSlidingWindowHistogram eventLoopUtilization importHistogram monitorEventLoopDelay
    performance timerify`,
  stream: `
    Duplex PassThrough Readable Stream Transform Writable addAbortSignal compose destroy
    duplexPair finished getDefaultHighWaterMark isDestroyed isDisturbed isErrored isReadable
    isWritable pipeline promises setDefaultHighWaterMark _isArrayBufferView _isUint8Array
    _uint8ArrayToBuffer`,
  'stream.promises': `finished pipeline`,
  url: `
    URL URLPattern URLSearchParams Url domainToASCII domainToUnicode fileURLToPath
    fileURLToPathBuffer format parse pathToFileURL resolve resolveObject urlToHttpOptions`,
  util: `
    MIMEParams MIMEType TextDecoder TextEncoder aborted callbackify
    convertProcessSignalToExitCode debounce debug debuglog deprecate diff format
    formatWithOptions getCallSites getSystemErrorMap getSystemErrorMessage getSystemErrorName
    inherits inspect isArray isDeepStrictEqual isPartialDeepStrictEqual markPromiseAsHandled
    parseArgs parseEnv promisify setTraceSigInt stripVTControlCharacters styleText throttle
    toUSVString transferableAbortController transferableAbortSignal types`,
  'util.types': `
    isAnyArrayBuffer isArgumentsObject isArrayBuffer isArrayBufferView isAsyncFunction
    isBigInt64Array isBigIntObject isBigUint64Array isBooleanObject isBoxedPrimitive isCryptoKey
    isDataView isDate isExternal isFloat16Array isFloat32Array isFloat64Array
    isGeneratorFunction isGeneratorObject isInt16Array isInt32Array isInt8Array isKeyObject
    isMap isMapIterator isModuleNamespaceObject isNativeError isNumberObject isPromise isProxy
    isRegExp isSet isSetIterator isSharedArrayBuffer isStringObject isSymbolObject isTypedArray
    isUint16Array isUint32Array isUint8Array isUint8ClampedArray isWeakMap isWeakSet`,
  worker_threads: `
    BroadcastChannel MessageChannel MessagePort SHARE_ENV Worker getEnvironmentData
    isInternalThread isMainThread isMarkedAsUntransferable locks markAsUncloneable
    markAsUntransferable moveMessagePortToContext parentPort postMessageToThread
    receiveMessageOnPort resourceLimits setEnvironmentData threadId threadName workerData`,
};

/** @type {<T extends object>(target: T, name: string) => T} */
function edge(target, name) {
  const missing = MEMBERS[name].split(/\s+/).filter((member) => !(member in target));
  if (missing.length > 0) unmodelled(target, `${name}.`, missing.join(' '));
  return target;
}

module.exports = { edge };
