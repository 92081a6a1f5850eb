// The place where the pointer rests. There is no layout, so what lies there is told from the tree.

const { isHidden, isReachable } = require('./control-state.js');
const { inheritedStyle } = require('./style.js');
const { Type, root, watchers, words } = require('./tree.js');

/** @typedef {InstanceType<typeof import('./tree.js').Item>} Item */

const DRAWN_WHEN_EMPTY = words('body button canvas hr html img input select svg textarea');
/** They can change the layout of a page that has no style sheet. */
const LAYOUT_ATTRIBUTES = words('cols height hidden open rows size src style type width');

/** @param {Item} item */
const takesPointer = (item) =>
  item.isElement && isReachable(item) && inheritedStyle(item, 'pointer-events') !== 'none';
/** @param {Item | null} parent */
const shownIn = (parent) =>
  parent?.children.filter(
    (child) => child.isElement && !['script', 'style'].includes(child.tag) && !isHidden(child),
  ) ?? [];
/** @type {(item: Item) => boolean} */
const takesRoom = (item) =>
  DRAWN_WHEN_EMPTY.includes(item.tag) ||
  item.has('style') ||
  item.children.some((child) => child.type === Type.TEXT && child.data.trim()) ||
  shownIn(item).some(takesRoom);
/** @param {Item} item */
const isSheet = (item) =>
  item.tag === 'style' || (item.tag === 'link' && /stylesheet/i.test(item.get('rel') ?? ''));

class Spot {
  /** The one that is told of changes to the page. @type {Spot | null} */
  static watched = null;
  /** The page has changed in a way that may have moved, hidden or covered what was here. */
  isDisturbed = false;

  /** @param {Item} aimedAt */
  constructor(aimedAt) {
    /** What the pointer was over at first. */
    this.first = aimedAt.lineage.find(takesPointer) ?? aimedAt;
    /** It and its ancestors, less those that have since left the page, if only to come back. */
    this.staying = this.first.lineage;
    /** The way down to it from the document. */
    this.path = this.staying
      .map((item) => ({ tag: item.tag, place: shownIn(item.parent).indexOf(item) }))
      .reverse();
    this.sheets = root.findAll(isSheet);
    this.isStyled = this.sheets.length > 0 || !!root.find((item) => item.has('style'));
    Spot.watched = this;
  }

  get hasLostFirst() {
    return this.staying[0] !== this.first;
  }

  /** What has gone gives way to its like in the same place, or else to what is around it. */
  get under() {
    let item = this.staying.find((each) => !isHidden(each)) ?? root;
    if (item === this.first) return item.lineage.find(takesPointer) ?? item;
    for (const { tag, place } of this.path.slice(item.lineage.length)) {
      const successor = shownIn(item)[place];
      if (successor?.tag !== tag) break;
      item = successor;
    }
    return item.lineage.find((each) => takesPointer(each) && takesRoom(each)) ?? root;
  }

  /** Without styles, what comes later in the page moves nothing. @param {Item | null} changed */
  noteChangeAt(changed) {
    if (this.isDisturbed || !changed?.isConnected) return;
    const isLater = () =>
      !changed.lineage.includes(this.first) &&
      !this.first.lineage.some((item) => item.tag === 'table' || item.tag === 'center') &&
      root.find((item) => item === this.first || item === changed) === this.first;
    this.isDisturbed = this.isStyled || !isLater();
  }

  noteFocusMoved() {
    this.isDisturbed ||= this.sheets.some(
      (sheet) => sheet.tag === 'link' || /:focus|@import/.test(sheet.text),
    );
  }

  /** @param {Item} item */
  noteLeaving(item) {
    const place = this.staying.indexOf(item);
    if (place >= 0) [this.staying, this.isDisturbed] = [this.staying.slice(place + 1), true];
  }
}

watchers.leaving.push((item) => Spot.watched?.noteLeaving(item));
watchers.data.push((item) => Spot.watched?.noteChangeAt(item.parent));
watchers.children.push((parent, /** @type {Item[]} */ added) => {
  const spot = Spot.watched;
  if (!spot) return;
  spot.isStyled ||= added.some((top) =>
    top.subtree.some((item) => item.has('style') || isSheet(item)),
  );
  spot.noteChangeAt(parent);
});
watchers.attribute.push((item, name) => {
  const spot = Spot.watched;
  if (!spot) return;
  spot.isStyled ||= name === 'style';
  if (spot.sheets.length > 0 || LAYOUT_ATTRIBUTES.includes(name)) spot.noteChangeAt(item);
});
watchers.state.push((item) => Spot.watched?.sheets.length && Spot.watched.noteChangeAt(item));

module.exports = { Spot, takesPointer };
