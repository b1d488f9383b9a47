// States that share an owner, and mistakes that are caught.
#nullable enable
using System;
using LibFsm;

static class Jumper
{
    enum Pose { Idle, Jump, Death }

    enum Input { Space, Land }

    sealed class Body
    {
        public int Health = 3;
        public int Speed;
    }

    sealed class Jump : FSMState<Body>
    {
        public override void OnEnter(Change change) => Owner.Speed = 5;

        public override void OnExit(Change change) => Owner.Speed = 0;
    }

    public static void Main()
    {
        var body = new Body();
        using var jumper = new FSMSystem { Owner = body };
        FSMState idle = jumper.AddState(Pose.Idle).AddTransition(Input.Space, Pose.Jump);
        jumper.AddState(Pose.Jump, new Jump()).AddTransition(Input.Land, Pose.Idle);
        jumper.AddState(Pose.Death);
        jumper.FromAny().When(() => body.Health <= 0).To(Pose.Death);

        Try(() => jumper.AddState(Pose.Jump));
        Try(() => idle.AddTransition(Input.Space, Pose.Death));

        void Press(Input input) => Console.WriteLine(
            $"{input}: {jumper.Fire(input)}, in {jumper.Current} at speed {body.Speed}");
        Press(Input.Land);
        Press(Input.Space);
        Press(Input.Land);
        idle.RemoveTransitionsTo(Pose.Jump);
        Press(Input.Space);

        body.Health = 0;
        jumper.Update(1.0 / 60);
        Console.WriteLine(jumper.Current);
    }

    static void Try(Action edit)
    {
        try
        {
            edit();
        }
        catch (FSMException mistake)
        {
            Console.WriteLine(mistake.Code);
        }
    }
}
