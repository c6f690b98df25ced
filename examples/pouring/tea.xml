<ActionScript version="1">
  <Objects>
    <Object id="jug" kind="movable"/>
    <Object id="mug" kind="fixed"/>
    <Object id="mat" kind="fixed"/>
    <Object id="power" kind="articulated" sceneName="radio.power"/>
    <Object id="volume" kind="articulated" sceneName="radio.volume"/>
  </Objects>
  <Actions>
    <LeftHand id="music">
      <ChangeState object="power" state="on"/>
      <Rotate object="volume" to="60" reachDuration="0.7"/>
    </LeftHand>
    <RightHand id="tea">
      <Pour object="jug" into="mug" backTo="mat"/>
    </RightHand>
  </Actions>
</ActionScript>
