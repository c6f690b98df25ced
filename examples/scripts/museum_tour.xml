<!-- kinetree perform builtin:museum examples/scripts/museum_tour.xml -->
<bml xmlns="http://www.bml-initiative.org/bml/bml-1.0" xmlns:kt="urn:kinetree:bml" id="tour" characterId="guide">
  <locomotion id="walk" target="globe" kt:distance="1"/>
  <gaze id="turn" target="visitor" influence="WHOLE" start="walk:end" relax="point:start"/>
  <speech id="say" start="turn:ready">
    <text>Welcome to the museum. Have a look at <sync id="this"/>this globe, our oldest map of the world.</text>
  </speech>
  <kt:emotion id="smile" lexeme="HAPPINESS" start="turn:start + 0.5" end="say:end + 1"/>
  <gesture id="welcome" lexeme="OFFER" stroke="say:start + 0.2"/>
  <pointing id="point" target="globe" stroke="say:this"/>
  <gaze id="glance" target="globe" start="point:start" relax="point:stroke + 0.6"/>
  <gaze id="back" target="visitor" start="glance:relax" end="say:end + 1.5"/>
  <head id="nod" lexeme="NOD" amount="0.3" stroke="say:end"/>
</bml>
