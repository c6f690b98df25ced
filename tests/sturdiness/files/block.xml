<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:kt="urn:kinetree:bml" id="tour" composition="MERGE">
  <head id="nod" lexeme="NOD" amount="0.3" repetition="2" start="0" end="1.5"/>
  <gaze id="look" target="visitor" influence="SHOULDER" offsetAngle="10" offsetDirection="UP" relax="nod:end"/>
  <faceLexeme id="brows" lexeme="RAISE_BROWS" amount="0.8" overshoot="0.1" attackPeak="0.2"/>
  <kt:emotion id="smile" lexeme="HAPPINESS" amount="1" start="nod:start + 0.1"/>
  <pointing id="point" target="1 1.2 2" mode="LEFT_HAND"/>
  <required>
    <gesture id="offer" lexeme="OFFER" mode="RIGHT_HAND"/>
  </required>
  <locomotion id="walk" target="globe" manner="WALK" kt:distance="1"/>
  <wait id="pause" duration="0.5" start="walk:end"/>
  <posture id="sit" start="pause:end"><stance type="SITTING"/></posture>
  <constraint>
    <before ref="4"><sync ref="offer:end"/></before>
    <synchronize><sync ref="point:start"/><sync ref="offer:start"/></synchronize>
  </constraint>
</bml>
