// MediaPipe tracks a drawing well if it has human proportions, a full face, bare forearms and outlined fingers.
import { getFigurePose, type FigureHandPose } from './movement';

const SKIN = '#e0a983';
const OUTLINE = '#9a6244';
const HAIR = '#3a2a22';
const SHIRT = '#22404d';
const SLEEVE = '#2a4d5c';

/** Knuckle x and y from the wrist, length, and angle when spread: index to little finger. */
const FINGERS = [
  [-15, -44, 39, -10],
  [-4.5, -47, 43, -2],
  [6, -45, 39, 7],
  [15.5, -40, 31, 18],
];

const drawStroke = (path: string, colour: string, width: number) =>
  `<path d="${path}" stroke="${colour}" stroke-width="${width}"/>`;

const drawOutlined = (path: string, width: number) =>
  drawStroke(path, OUTLINE, width + 2.4) + drawStroke(path, SKIN, width);

function drawFinger([x, y, length, spread]: number[], straight: number): string {
  const angle = (spread * straight * Math.PI) / 180;
  const getPoint = (distance: number) => `${x + Math.sin(angle) * distance} ${y - Math.cos(angle) * distance}`;
  const joint = length * (0.2 + 0.28 * straight);
  const tip = length * (1.4 * straight - 0.4);
  const crease = `<path d="M${getPoint(joint)}m-3 0h6" stroke="${OUTLINE}" opacity="0.5"/>`;
  return tip > joint
    ? drawOutlined(`M${getPoint(0)}L${getPoint(tip)}`, 9.4) + crease
    : drawOutlined(`M${getPoint(0)}L${getPoint(joint)}`, 9.4) + drawOutlined(`M${getPoint(joint)}L${getPoint(tip)}`, 9);
}

function drawHand([thumb, ...fingers]: number[]): string {
  const palm = 'M-13 3Q-23 -14 -20 -43Q-3 -52 20 -39Q22 -14 13 3';
  return `<path d="${palm}" fill="${SKIN}" stroke="${OUTLINE}" stroke-width="1.2"/>
    ${FINGERS.map((shape, i) => drawFinger(shape, fingers[i])).join('')}
    ${drawOutlined(`M-12 -9L${-20 - 8 * thumb} -23L${-2 - 40 * thumb} ${-33 - 6 * thumb}`, 11)}
    <path d="M-11 3Q-19 -8 -15 -20L-14 -42Q0 -48 17 -38L11 3Z" fill="${SKIN}" opacity="${Math.min(thumb, ...fingers)}"/>
    <path d="M-15 -31Q-3 -24 -4 -7M-8 -35Q6 -32 16 -27" stroke="${OUTLINE}" opacity="0.45"/>`;
}

/** Draws the arm on the right of the image. The other is its mirror image. */
function drawArm([x, y, tilt, ...straightness]: FigureHandPose): string {
  const elbow = `${104 + 0.22 * x} ${318 + 0.1 * y}`;
  return `${drawStroke(`M76 240L${elbow}`, SLEEVE, 44)}${drawOutlined(`M${elbow}L${x} ${y}`, 27)}
    <g transform="translate(${x} ${y}) rotate(${tilt})">${drawHand(straightness)}</g>`;
}

const drawMirrored = (drawing: string) => `<g transform="scale(-1 1)">${drawing}</g>`;

function drawHead(time: number): string {
  const blinking = time % 3700 > 3560;
  const eye = blinking
    ? drawStroke('M9 126q9 4 18 0', HAIR, 2)
    : `<ellipse cx="18" cy="125" rx="9" ry="5.4" fill="#fff"/><circle cx="18" cy="125" r="4.6" fill="#402a1c"/>
       ${drawStroke('M9 125q9 -10 18 0', HAIR, 1.6)}`;
  const side = `${eye}${drawStroke('M8 112q11 -6 22 0', HAIR, 3.2)}
    <ellipse cx="27" cy="146" rx="8" ry="5" fill="#d9826c" opacity="0.35"/>`;
  const ear = `<ellipse cx="44" cy="132" rx="7" ry="12" fill="${SKIN}" stroke="${OUTLINE}"/>`;
  return `<g transform="rotate(${1.6 * Math.sin(time / 830)} 0 190)">
    <ellipse cy="112" rx="52" ry="54" fill="${HAIR}"/>${ear}${drawMirrored(ear)}
    <ellipse cy="128" rx="43" ry="56" fill="${SKIN}" stroke="${OUTLINE}"/>
    <path d="M-45 120Q-48 66 0 66Q48 66 45 120Q38 98 18 88Q-8 104 -36 100Z" fill="${HAIR}"/>
    ${side}${drawMirrored(side)}${drawStroke('M-2 128l-5 17q7 5 14 0', OUTLINE, 1.6)}
    <path d="M-16 157q16 4 32 0q-16 19 -32 0Z" fill="#fff" stroke="#b0504c" stroke-width="3.2"/></g>`;
}

export function drawSampleFrame(time: number): string {
  const { left, right } = getFigurePose(time);
  return `<svg xmlns="http://www.w3.org/2000/svg" width="960" height="540">
    <rect width="960" height="540" fill="#b9d3d9"/><circle cx="480" cy="330" r="300" fill="#cfe2e5"/>
    <g transform="translate(480 0)" fill="none" stroke-linecap="round" stroke-linejoin="round">
      <path d="M-76 470H76L84 540H-84Z" fill="#4b5563"/>
      <path d="M-24 202L-80 218Q-94 230 -84 280L-72 390L-78 478H78L72 390L84 280Q94 230 80 218L24 202Z" fill="${SHIRT}"/>
      <path d="M-19 170V200L-25 203Q0 234 25 203L19 200V170Z" fill="#d19872"/>
      ${drawHead(time)}${drawArm(left)}${drawMirrored(drawArm(right))}
    </g>
    <rect x="20" y="20" width="296" height="36" rx="8" fill="${SHIRT}"/>
    <text x="168" y="44" text-anchor="middle" font-family="DejaVu Sans, sans-serif" font-size="17" fill="#fff"
      >Drawn figure, not real signing</text>
  </svg>`;
}
