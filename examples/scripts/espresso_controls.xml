<!-- kinetree perform builtin:espresso examples/scripts/espresso_controls.xml -->
<ActionScript version="1">
  <Objects>
    <Object id="knob" kind="articulated" sceneName="machine.knob"/>
    <Object id="slider" kind="articulated" sceneName="grinder.slider"/>
    <Object id="door" kind="articulated" sceneName="cupboard.door"/>
  </Objects>
  <Actions>
    <LeftHand id="steam">
      <Rotate object="knob" to="180" duration="1.2"/>
    </LeftHand>
    <RightHand id="grind">
      <Slide object="slider" to="0.12"/>
    </RightHand>
    <LeftHand id="open">
      <ChangeState object="door" state="open" duration="1.5"/>
    </LeftHand>
  </Actions>
</ActionScript>
