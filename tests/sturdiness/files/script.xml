<ActionScript version="1">
  <Objects>
    <Object id="jug" kind="movable"/>
    <Object id="mat" kind="fixed"/>
    <Object id="power" kind="articulated" sceneName="radio.power"/>
    <Object id="volume" kind="articulated" sceneName="radio.volume"/>
  </Objects>
  <Actions>
    <Parallel id="both" startTime="0.1">
      <RightHand id="lead" relaxDuration="0.5">
        <Manipulate id="lift" object="jug" site="body" graspType="schlesinger:cylindrical" reachTrajectory="arc">
          <Shift position="0.05 0 0" relativeTo="self" orientation="0 1 0 30" duration="0.5"/>
          <Turn id="twist" angle="40" axis="0 1 0"/>
          <ReuseObjectInteraction ref="twist"/>
          <Place position="0 0.005 0" relativeTo="mat" trajectory="arc"/>
        </Manipulate>
      </RightHand>
      <LeftHand>
        <ChangeState object="power" state="on"/>
        <Rotate object="volume" to="60" reachDuration="0.7"/>
      </LeftHand>
    </Parallel>
  </Actions>
  <Trajectories>
    <Trajectory id="arc">0 1 0  0 1.1 0.2  0 1 0.4</Trajectory>
  </Trajectories>
</ActionScript>
