// The members of the DOM's classes in Chromium 156, so that one the model lacks is never a silent
// `undefined`.

/** @type {Record<string, string>} */
const MEMBERS = {
  CharacterData: `
    after appendData before data deleteData insertData length nextElementSibling
    previousElementSibling remove replaceData replaceWith substringData`,
  DOMTokenList: `
    add contains entries forEach item keys length remove replace supports toString toggle value
    values`,
  Document: `
    activeElement activeViewTransition adoptNode adoptedStyleSheets alinkColor all anchors
    append applets ariaNotify bgColor body captureEvents caretPositionFromPoint
    caretRangeFromPoint characterSet charset childElementCount children clear close compatMode
    contentType cookie createAttribute createAttributeNS createCDATASection createComment
    createDocumentFragment createElement createElementNS createEvent createExpression
    createNSResolver createNodeIterator createProcessingInstruction createRange createTextNode
    createTreeWalker currentScript customElementRegistry defaultView designMode dir doctype
    documentElement documentURI domain elementFromPoint elementsFromPoint embeds evaluate
    execCommand exitFullscreen exitPictureInPicture exitPointerLock featurePolicy fgColor
    firstElementChild fonts forms fragmentDirective fullscreen fullscreenElement
    fullscreenEnabled getAnimations getElementById getElementsByClassName getElementsByName
    getElementsByTagName getElementsByTagNameNS getSelection hasFocus hasStorageAccess
    hasUnpartitionedCookieAccess head hidden images implementation importNode inputEncoding
    lastElementChild lastModified linkColor links moveBefore open pictureInPictureElement
    pictureInPictureEnabled plugins pointerLockElement prepend prerendering queryCommandEnabled
    queryCommandIndeterm queryCommandState queryCommandSupported queryCommandValue querySelector
    querySelectorAll readyState referrer releaseEvents replaceChildren requestStorageAccess
    rootElement scripts scrollingElement startViewTransition styleSheets timeline title
    visibilityState vlinkColor wasDiscarded webkitCancelFullScreen
    webkitCurrentFullScreenElement webkitExitFullscreen webkitFullscreenElement
    webkitFullscreenEnabled webkitHidden webkitIsFullScreen webkitVisibilityState write writeln
    xmlEncoding xmlStandalone xmlVersion`,
  DocumentFragment: `
    append childElementCount children firstElementChild getElementById lastElementChild
    moveBefore prepend querySelector querySelectorAll replaceChildren`,
  Element: `
    activeViewTransition after animate append ariaActionsElements ariaActiveDescendantElement
    ariaAtomic ariaAutoComplete ariaBrailleLabel ariaBrailleRoleDescription ariaBusy ariaChecked
    ariaColCount ariaColIndex ariaColIndexText ariaColSpan ariaControlsElements ariaCurrent
    ariaDescribedByElements ariaDescription ariaDetailsElements ariaDisabled
    ariaErrorMessageElements ariaExpanded ariaFlowToElements ariaHasPopup ariaHidden ariaInvalid
    ariaKeyShortcuts ariaLabel ariaLabelledByElements ariaLevel ariaLive ariaModal ariaMultiLine
    ariaMultiSelectable ariaNotify ariaOrientation ariaPlaceholder ariaPosInSet ariaPressed
    ariaReadOnly ariaRelevant ariaRequired ariaRoleDescription ariaRowCount ariaRowIndex
    ariaRowIndexText ariaRowSpan ariaSelected ariaSetSize ariaSort ariaValueMax ariaValueMin
    ariaValueNow ariaValueText assignedSlot attachShadow attributes before checkVisibility
    childElementCount children classList className clientHeight clientLeft clientTop clientWidth
    closest computedStyleMap currentCSSZoom customElementRegistry elementTiming
    firstElementChild getAnimations getAttribute getAttributeNS getAttributeNames
    getAttributeNode getAttributeNodeNS getBoundingClientRect getClientRects
    getElementsByClassName getElementsByTagName getElementsByTagNameNS getHTML hasAttribute
    hasAttributeNS hasAttributes hasPointerCapture id innerHTML insertAdjacentElement
    insertAdjacentHTML insertAdjacentText lastElementChild localName matches moveBefore
    namespaceURI nextElementSibling outerHTML part prefix prepend previousElementSibling pseudo
    querySelector querySelectorAll releasePointerCapture remove removeAttribute
    removeAttributeNS removeAttributeNode replaceChildren replaceWith requestFullscreen
    requestPointerLock role scroll scrollBy scrollHeight scrollIntoView scrollIntoViewIfNeeded
    scrollLeft scrollTo scrollTop scrollWidth setAttribute setAttributeNS setAttributeNode
    setAttributeNodeNS setHTML setHTMLUnsafe setPointerCapture shadowRoot slot
    startViewTransition tagName toggleAttribute webkitMatchesSelector webkitRequestFullScreen
    webkitRequestFullscreen`,
  HTMLElement: `
    accessKey attachInternals attributeStyleMap autocapitalize autocorrect autofocus blur click
    contentEditable dataset dir draggable editContext enterKeyHint focus focusGroup
    focusGroupStart hidden hidePopover inert innerText inputMode isContentEditable lang nonce
    offsetHeight offsetLeft offsetParent offsetTop offsetWidth outerText popover showPopover
    spellcheck style tabIndex title togglePopover translate virtualKeyboardPolicy
    writingSuggestions`,
  MouseEvent: `
    altKey button buttons clientX clientY ctrlKey fromElement getModifierState initMouseEvent
    layerX layerY metaKey movementX movementY offsetX offsetY pageX pageY relatedTarget screenX
    screenY shiftKey toElement x y`,
  Node: `
    appendChild baseURI childNodes cloneNode compareDocumentPosition contains firstChild
    getRootNode hasChildNodes insertBefore isConnected isDefaultNamespace isEqualNode isSameNode
    lastChild lookupNamespaceURI lookupPrefix nextSibling nodeName nodeType nodeValue normalize
    ownerDocument parentElement parentNode previousSibling removeChild replaceChild textContent`,
  Text: 'assignedSlot splitText wholeText',
};

/**
 * For each class of element, its tags and its own members.
 * @type {Record<string, [string, string]>}
 */
const INTERFACES = {
  HTMLAnchorElement: [
    'a',
    `
    charset coords download hash host hostname href hrefTranslate hreflang interestForElement
    name origin password pathname ping port protocol referrerPolicy rel relList rev search shape
    target text toString type username`,
  ],
  HTMLAreaElement: [
    'area',
    `
    alt coords download hash host hostname href interestForElement noHref origin password
    pathname ping port protocol referrerPolicy rel relList search shape target toString username`,
  ],
  HTMLAudioElement: [
    'audio',
    `
    addTextTrack autoplay buffered canPlayType captureStream controls controlsList crossOrigin
    currentSrc currentTime defaultMuted defaultPlaybackRate disableRemotePlayback duration ended
    error load loading loop muted networkState pause paused play playbackRate played preload
    preservesPitch readyState remote seekable seeking setSinkId sinkId src srcObject textTracks
    volume webkitAudioDecodedByteCount webkitVideoDecodedByteCount`,
  ],
  HTMLBRElement: ['br', 'clear'],
  HTMLBaseElement: ['base', 'href target'],
  HTMLBodyElement: ['body', 'aLink background bgColor link text vLink'],
  HTMLButtonElement: [
    'button',
    `
    checkValidity command commandForElement disabled form formAction formEnctype formMethod
    formNoValidate formTarget interestForElement labels name popoverTargetAction
    popoverTargetElement reportValidity setCustomValidity type validationMessage validity value
    willValidate`,
  ],
  HTMLCanvasElement: [
    'canvas',
    `
    captureStream getContext height toBlob toDataURL transferControlToOffscreen width`,
  ],
  HTMLDListElement: ['dl', 'compact'],
  HTMLDataElement: ['data', 'value'],
  HTMLDataListElement: ['datalist', 'options'],
  HTMLDetailsElement: ['details', 'name open'],
  HTMLDialogElement: ['dialog', 'close closedBy open requestClose returnValue show showModal'],
  HTMLDivElement: ['div', 'align'],
  HTMLEmbedElement: ['embed', 'align getSVGDocument height name src type width'],
  HTMLFieldSetElement: [
    'fieldset',
    `
    checkValidity disabled elements form name reportValidity setCustomValidity type
    validationMessage validity willValidate`,
  ],
  HTMLFontElement: ['font', 'color face size'],
  HTMLFormElement: [
    'form',
    `
    acceptCharset action autocomplete checkValidity elements encoding enctype length method name
    noValidate rel relList reportValidity requestSubmit reset submit target`,
  ],
  HTMLHRElement: ['hr', 'align color noShade size width'],
  HTMLHeadElement: ['head', ''],
  HTMLHeadingElement: ['h1 h2 h3 h4 h5 h6', 'align'],
  HTMLHtmlElement: ['html', 'version'],
  HTMLIFrameElement: [
    'iframe',
    `
    align allow allowFullscreen allowPaymentRequest contentDocument contentWindow credentialless
    csp featurePolicy frameBorder getSVGDocument height loading longDesc marginHeight
    marginWidth name referrerPolicy sandbox scrolling src srcdoc width`,
  ],
  HTMLImageElement: [
    'img',
    `
    align alt border complete crossOrigin currentSrc decode decoding fetchPriority height hspace
    isMap loading longDesc lowsrc name naturalHeight naturalWidth referrerPolicy sizes src
    srcset useMap vspace width x y`,
  ],
  HTMLInputElement: [
    'input',
    `
    accept align alt autocomplete checkValidity checked createValueRange defaultChecked
    defaultValue dirName disabled files form formAction formEnctype formMethod formNoValidate
    formTarget height incremental indeterminate labels list max maxLength min minLength multiple
    name pattern placeholder popoverTargetAction popoverTargetElement readOnly reportValidity
    required select selectionDirection selectionEnd selectionStart setCustomValidity
    setRangeText setSelectionRange showPicker size src step stepDown stepUp type useMap
    validationMessage validity value valueAsDate valueAsNumber webkitEntries webkitdirectory
    width willValidate`,
  ],
  HTMLLIElement: ['li', 'type value'],
  HTMLLabelElement: ['label', 'control form htmlFor'],
  HTMLLegendElement: ['legend', 'align form'],
  HTMLLinkElement: [
    'link',
    `
    as blocking charset crossOrigin disabled fetchPriority href hreflang imageSizes imageSrcset
    integrity media referrerPolicy rel relList rev sheet sizes target type`,
  ],
  HTMLMapElement: ['map', 'areas name'],
  HTMLMarqueeElement: [
    'marquee',
    `
    behavior bgColor direction height hspace loop scrollAmount scrollDelay start stop trueSpeed
    vspace width`,
  ],
  HTMLMenuElement: ['menu', 'compact'],
  HTMLMetaElement: ['meta', 'content httpEquiv media name scheme'],
  HTMLMeterElement: ['meter', 'high labels low max min optimum value'],
  HTMLModElement: ['del ins', 'cite dateTime'],
  HTMLOListElement: ['ol', 'compact reversed start type'],
  HTMLObjectElement: [
    'object',
    `
    align archive border checkValidity code codeBase codeType contentDocument contentWindow data
    declare form getSVGDocument height hspace name reportValidity setCustomValidity standby type
    useMap validationMessage validity vspace width willValidate`,
  ],
  HTMLOptGroupElement: ['optgroup', 'disabled label'],
  HTMLOptionElement: ['option', 'defaultSelected disabled form index label selected text value'],
  HTMLOutputElement: [
    'output',
    `
    checkValidity defaultValue form htmlFor labels name reportValidity setCustomValidity type
    validationMessage validity value willValidate`,
  ],
  HTMLParagraphElement: ['p', 'align'],
  HTMLPictureElement: ['picture', ''],
  HTMLPreElement: ['pre', 'width'],
  HTMLProgressElement: ['progress', 'labels max position value'],
  HTMLQuoteElement: ['blockquote q', 'cite'],
  HTMLScriptElement: [
    'script',
    `
    async blocking charset crossOrigin defer event fetchPriority htmlFor innerText integrity
    noModule referrerPolicy src text textContent type`,
  ],
  HTMLSelectElement: [
    'select',
    `
    add autocomplete checkValidity disabled form item labels length multiple name namedItem
    options remove reportValidity required selectedIndex selectedOptions setCustomValidity
    showPicker size type validationMessage validity value willValidate`,
  ],
  HTMLSlotElement: ['slot', 'assign assignedElements assignedNodes name'],
  HTMLSourceElement: ['source', 'height media sizes src srcset type width'],
  HTMLSpanElement: ['span', ''],
  HTMLStyleElement: ['style', 'blocking disabled media sheet type'],
  HTMLTableCaptionElement: ['caption', 'align'],
  HTMLTableCellElement: [
    'td th',
    `
    abbr align axis bgColor cellIndex ch chOff colSpan headers height noWrap rowSpan scope
    vAlign width`,
  ],
  HTMLTableColElement: ['col colgroup', 'align ch chOff span vAlign width'],
  HTMLTableElement: [
    'table',
    `
    align bgColor border caption cellPadding cellSpacing createCaption createTBody createTFoot
    createTHead deleteCaption deleteRow deleteTFoot deleteTHead frame insertRow rows rules
    summary tBodies tFoot tHead width`,
  ],
  HTMLTableRowElement: [
    'tr',
    `
    align bgColor cells ch chOff deleteCell insertCell rowIndex sectionRowIndex vAlign`,
  ],
  HTMLTableSectionElement: ['tbody tfoot thead', 'align ch chOff deleteRow insertRow rows vAlign'],
  HTMLTemplateElement: [
    'template',
    `
    content htmlFor shadowRootClonable shadowRootCustomElementRegistry shadowRootDelegatesFocus
    shadowRootMode shadowRootReferenceTarget shadowRootSerializable shadowRootSlotAssignment`,
  ],
  HTMLTextAreaElement: [
    'textarea',
    `
    autocomplete checkValidity cols createValueRange defaultValue dirName disabled form labels
    maxLength minLength name placeholder readOnly reportValidity required rows select
    selectionDirection selectionEnd selectionStart setCustomValidity setRangeText
    setSelectionRange textLength type validationMessage validity value willValidate wrap`,
  ],
  HTMLTimeElement: ['time', 'dateTime'],
  HTMLTitleElement: ['title', 'text'],
  HTMLTrackElement: ['track', 'default kind label readyState src srclang track'],
  HTMLUListElement: ['ul', 'compact type'],
  HTMLVideoElement: [
    'video',
    `
    cancelVideoFrameCallback disablePictureInPicture getVideoPlaybackQuality height playsInline
    poster requestPictureInPicture requestVideoFrameCallback videoHeight videoWidth
    webkitDecodedFrameCount webkitDroppedFrameCount width addTextTrack autoplay buffered
    canPlayType captureStream controls controlsList crossOrigin currentSrc currentTime
    defaultMuted defaultPlaybackRate disableRemotePlayback duration ended error load loading
    loop muted networkState pause paused play playbackRate played preload preservesPitch
    readyState remote seekable seeking setSinkId sinkId src srcObject textTracks volume
    webkitAudioDecodedByteCount webkitVideoDecodedByteCount`,
  ],
};

/**
 * Those that have a handler on an element; on the document besides; and on the body, for the
 * window.
 */
const EVENTS = {
  element: `
    abort animationcancel animationend animationiteration animationstart auxclick beforecopy
    beforecut beforeinput beforematch beforepaste beforetoggle beforexrselect blur cancel
    canplay canplaythrough change click close command contentvisibilityautostatechange
    contextlost contextmenu contextrestored copy cuechange cut dblclick drag dragend dragenter
    dragleave dragover dragstart drop durationchange emptied ended error focus formdata
    fullscreenchange fullscreenerror gotpointercapture input invalid keydown keypress keyup load
    loadeddata loadedmetadata loadstart lostpointercapture mousedown mouseenter mouseleave
    mousemove mouseout mouseover mouseup mousewheel paste pause play playing pointercancel
    pointerdown pointerenter pointerleave pointermove pointerout pointerover pointerup progress
    ratechange reset resize scroll scrollend scrollsnapchange scrollsnapchanging search
    securitypolicyviolation seeked seeking select selectionchange selectstart slotchange stalled
    submit suspend timeupdate toggle transitioncancel transitionend transitionrun
    transitionstart volumechange waiting webkitanimationend webkitanimationiteration
    webkitanimationstart webkitfullscreenchange webkitfullscreenerror webkittransitionend wheel`,
  document: `
    freeze pointerlockchange pointerlockerror prerenderingchange readystatechange resume
    visibilitychange`,
  body: `
    afterprint beforeprint beforeunload blur error focus gamepadconnected gamepaddisconnected
    hashchange languagechange load message messageerror offline online pagehide pageshow
    popstate rejectionhandled resize scroll storage unhandledrejection unload`,
};

module.exports = { EVENTS, INTERFACES, MEMBERS };
