// The browser's `navigator`: the plain values that feature tests read, as in Chromium on Linux.

const { define } = require('../../../runtime/js/intrinsics.js');
const { unmodelled } = require('../../js/unmodelled.js');
const { navigatorWith } = require('../../js/web/navigator.js');

const VERSION =
  '5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36';

const VALUES = {
  appCodeName: 'Mozilla',
  appName: 'Netscape',
  appVersion: VERSION,
  cookieEnabled: true,
  doNotTrack: null,
  hardwareConcurrency: 4,
  languages: Object.freeze(['en-US', 'en']),
  maxTouchPoints: 0,
  onLine: true,
  pdfViewerEnabled: true,
  platform: 'Linux x86_64',
  product: 'Gecko',
  productSub: '20030107',
  userAgent: `Mozilla/${VERSION}`,
  vendor: 'Google Inc.',
  vendorSub: '',
  webdriver: false,
};
const OF_THE_DEVICE = `cookieEnabled doNotTrack hardwareConcurrency language languages maxTouchPoints
  onLine pdfViewerEnabled platform`;
const navigator = navigatorWith(VALUES, OF_THE_DEVICE.split(/\s+/));
const prototype = Object.getPrototypeOf(navigator);
define(prototype, Symbol.toStringTag, 'Navigator', { writable: false });
unmodelled(
  prototype,
  'navigator.',
  `adAuctionComponents canLoadAdAuctionFencedFrame clearAppBadge clearOriginJoinedAdInterestGroups
  clipboard connection cpuPerformance createAuctionNonce credentials deprecatedReplaceInURN
  deprecatedRunAdAuctionEnforcesKAnonymity deprecatedURNToURL deviceMemory devicePosture
  geolocation getBattery getGamepads getInstalledRelatedApps getInterestGroupAdAuctionData
  getUserMedia gpu hid ink javaEnabled joinAdInterestGroup keyboard leaveAdInterestGroup locks
  login managed mediaCapabilities mediaDevices mediaSession mimeTypes permissions plugins
  presentation protectedAudience registerProtocolHandler requestMIDIAccess
  requestMediaKeySystemAccess runAdAuction scheduling sendBeacon serial serviceWorker setAppBadge
  storage storageBuckets unregisterProtocolHandler updateAdInterestGroups usb userActivation
  userAgentData vibrate virtualKeyboard wakeLock webkitGetUserMedia webkitPersistentStorage
  webkitTemporaryStorage windowControlsOverlay xr`,
);

module.exports = { navigator };
