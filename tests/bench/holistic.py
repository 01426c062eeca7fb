"""Runs MediaPipe Holistic at its defaults on a video. Writes its time and each frame's hands, in frame heights."""
import json
import sys
import time

import cv2
import mediapipe

video, output = sys.argv[1:]
capture = cv2.VideoCapture(video)
frames = []
with mediapipe.solutions.holistic.Holistic() as holistic:
    started, cpu_before = time.perf_counter(), time.process_time()
    while (frame := capture.read()[1]) is not None:
        result = holistic.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB))
        aspect = frame.shape[1] / frame.shape[0]
        hands = (result.left_hand_landmarks, result.right_hand_landmarks)
        frames.append([hand and [[p.x * aspect, p.y] for p in hand.landmark] for hand in hands])
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu_before
with open(output, "w") as file:
    json.dump({"seconds": seconds, "cpu": cpu, "frames": frames}, file)
