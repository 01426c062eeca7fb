import { AmbiguousInputError, type CueToExport, type ReferenceTier } from '../../src-shared/subtitles';
import { quoteExcerpt, type SubtitleReadContext, type SubtitleDocument, type SubtitleWriteContext } from './document';
import { createRetimeEdits } from './eaf-retime';
import { parseEaf, type EafAnnotation, type EafTier } from './eaf-tiers';
import { createAddTierEdits, getSpanTiers, OVERLAP_TIER_SUFFIX, SIGNCUE_LINGUISTIC_TYPE } from './eaf-write';
import { checkLimit } from './limits';
import { detectLineEnding } from './lines';
import { hasSameStructure } from './splice';
import { normalizeCueText, fromPlainText } from '../../src-shared/styled-text';
import {
  applyTextEdits,
  getChildElements,
  escapeXml,
  getOpeningTag,
  getTextContent,
  formatElement,
  type XmlElement,
} from './xml';

const SENTENCE_TIER = /translat|subtit|caption|sentence|transcript|utterance|^text$/i;

const getValueElement = ({ element }: EafAnnotation): XmlElement | undefined =>
  getChildElements(element, 'ANNOTATION_VALUE')[0];
const toSelectOption = ({ name, annotations }: EafTier) => ({ value: name, label: `${name} (${annotations.length})` });
const isSigncueTier = ({ element }: EafTier) => element.attributes.LINGUISTIC_TYPE_REF === SIGNCUE_LINGUISTIC_TYPE;
const getBaseTierName = (tier: EafTier) =>
  isSigncueTier(tier) ? tier.name.replace(OVERLAP_TIER_SUFFIX, '') : tier.name;

function chooseTier(tiers: EafTier[], { name, tier: requestedTier, warn }: SubtitleReadContext): EafTier | undefined {
  if (requestedTier !== undefined) {
    const named = tiers.find((tier) => tier.name === requestedTier);
    if (named) return named;
    throw new AmbiguousInputError(
      `${name} has no tier ${quoteExcerpt(requestedTier)}. Its tiers are:`,
      'tier',
      tiers.map(toSelectOption),
    );
  }
  const editedTier = tiers.findLast((tier) => isSigncueTier(tier) && tier.name.startsWith('edited'));
  const nonEmptyTiers = tiers.filter(({ annotations }) =>
    annotations.some((annotation) => getTextContent(getValueElement(annotation)).trim()),
  );
  if (editedTier || nonEmptyTiers.length <= 1) return editedTier ?? nonEmptyTiers[0] ?? tiers[0];
  const sentences = nonEmptyTiers.filter((tier) => SENTENCE_TIER.test(tier.name));
  const candidates = sentences.length > 0 ? sentences : nonEmptyTiers.filter(({ parent }) => !parent);
  if (candidates.length !== 1) {
    throw new AmbiguousInputError(`${name} has several tiers:`, 'tier', nonEmptyTiers.map(toSelectOption));
  }
  warn(
    candidates[0].element.from,
    `of ${nonEmptyTiers.length} tiers, ${quoteExcerpt(candidates[0].name)} is read unless you choose another tier`,
  );
  return candidates[0];
}

export function readEaf(text: string, context: SubtitleReadContext): SubtitleDocument {
  const eaf = parseEaf(text, context);
  const { origin } = eaf;
  const mainTiers = eaf.tiers.filter((tier) => getBaseTierName(tier) === tier.name);
  const selectedTier = chooseTier(mainTiers, context);
  const lanes = eaf.tiers.filter((tier) => getBaseTierName(tier) === selectedTier?.name);

  const annotations = lanes
    .flatMap((lane) => lane.annotations)
    .filter(({ start, end, element }) => {
      if (Number.isNaN(start + end)) context.warn(element.from, 'this annotation has no times, so it is left out');
      return !Number.isNaN(start + end);
    });
  if (lanes.length > 1) annotations.sort((a, b) => a.start - b.start);
  checkLimit(context.name, 'cues', annotations.length);
  const cues = annotations.map((annotation) => {
    const { start, end, element } = annotation;
    checkLimit(context.name, 'characters in one cue', element.to - element.from);
    return { start, end, text: normalizeCueText(getTextContent(getValueElement(annotation))), from: element.from };
  });

  const createTextEdits = (list: CueToExport[]) =>
    list.flatMap((cue, index) => {
      const value = getValueElement(annotations[index]);
      if (!value || cue.text === cues[index].text) return [];
      const content = escapeXml(cue.text).replaceAll('\n', detectLineEnding(text));
      return [{ from: value.from, to: value.to, text: formatElement(getOpeningTag(text, value), content) }];
    });

  function rewrite(inputCues: CueToExport[], { warn }: SubtitleWriteContext): string {
    const list = inputCues.map((cue) => ({
      ...cue,
      start: Math.max(cue.start, origin),
      end: Math.max(cue.end, origin),
    }));
    if (inputCues.some(({ start }) => start < origin))
      warn('cues that began before ELAN’s offset for the video now begin at it');
    const retimed = hasSameStructure(list, cues.length) ? createRetimeEdits(eaf, annotations, list) : undefined;
    if (retimed) return applyTextEdits(text, [...retimed, ...createTextEdits(list)]);
    warn(
      `the cues no longer fit the tier ${quoteExcerpt(selectedTier?.name ?? '')}, so they are on new tiers beside it`,
    );
    return applyTextEdits(text, createAddTierEdits(eaf, getSpanTiers(list)));
  }

  const getOtherTiers = (): ReferenceTier[] =>
    eaf.tiers
      .filter((tier) => !lanes.includes(tier) && !(isSigncueTier(tier) && /^(prior|predicted)\b/.test(tier.name)))
      .map(({ name, annotations }) => ({
        name,
        annotations: annotations
          .filter(({ start, end }) => !Number.isNaN(start + end))
          .map((annotation) => {
            const { start, end } = annotation;
            return { start, end, text: normalizeCueText(getTextContent(getValueElement(annotation))) };
          }),
      }))
      .filter(({ annotations }) => annotations.length > 0);

  const speaker = selectedTier?.element.attributes.PARTICIPANT || undefined;
  return {
    cues,
    getStyledText: (index) => ({ ...fromPlainText(cues[index].text), speaker }),
    rewrite,
    getOtherTiers,
    tiers: mainTiers.map(toSelectOption),
    tier: selectedTier?.name,
  };
}
