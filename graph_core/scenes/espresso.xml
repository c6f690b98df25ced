<ActionScript version="1">
  <Objects>
    <Object id="portafilter" kind="movable"/>
    <Object id="cup" kind="movable"/>
    <Object id="button" kind="articulated" sceneName="machine.button"/>
    <Object id="machine" kind="fixed"/>
    <Object id="counter" kind="fixed"/>
  </Objects>
  <Actions>
    <Parallel id="brew">
      <LeftHand id="load" relaxDuration="1">
        <Manipulate id="fitPortafilter" object="portafilter" reachDuration="1">
          <Place id="insert" position="0 0.17 0.24" relativeTo="machine" orientation="0 1 0 -65" duration="1.5"/>
          <Turn id="lock" angle="45" duration="0.5"/>
        </Manipulate>
      </LeftHand>
      <RightHand id="switch" startTime="3.5" relaxDuration="0.9">
        <ChangeState id="pressButton" object="button" state="on" reachDuration="0.8" duration="0.3"/>
      </RightHand>
    </Parallel>
    <RightHand id="serve" startTime="2" relaxDuration="1">
      <Manipulate id="moveCup" object="cup" reachDuration="1" graspType="schlesinger:cylindrical">
        <Place id="setDown" position="-0.25 0.06 -0.282" relativeTo="counter" duration="1.5"/>
      </Manipulate>
    </RightHand>
  </Actions>
</ActionScript>
