// The platformer sample, in a world with one floor.
using System;
using System.Text;
using LibFsm.Samples;
using NUnit.Framework;
using UnityEngine;
using static Support;
using static UnityModel;

public class PlatformerTests : UnityFixture
{
    const float Step = 0.05f;

    Platformer _hero;
    Rigidbody2D _body;
    float _height, _floor;

    [SetUp]
    public void Stand()
    {
        SetClock(Step, Step);
        (Input.Axis, _height, _floor) = (0, 0, 0);
        _hero = new Platformer();
        _body = _hero.gameObject.Add(new Rigidbody2D { IsOnFloor = true });
        Play(_hero);
        Run("..");
    }

    /// <summary>A frame for each character; x is a press. Gives the states' initials.</summary>
    string Run(string presses)
    {
        var states = new StringBuilder();
        foreach (char press in presses)
        {
            if (press == 'x') Input.FrameOfPress = Time.frameCount + 1;
            Frames(_hero);
            _height = Math.Max(_floor, _height + _body.velocity.y * Step);
            _body.IsOnFloor = _height == _floor;
            if (_body.IsOnFloor) _body.velocity = new Vector2(_body.velocity.x, 0);
            states.Append(_hero.Machine.Current.Text[0]);
        }
        return states.ToString();
    }

    void Collide(float x, float y) =>
        Send(_hero, "OnCollisionEnter2D", new[] { new Collision2D { Normal = new Vector2(x, y) } });

    [Test]
    public void ItRunsJumpsAndLands()
    {
        Input.Axis = -1;
        Equal(Run("x..................."), "JJJJFFFFFFFFFFFFGGGG");
        Equal(_body.velocity.x, -6);
    }

    [TestCase(".x....", "CJJJJF")]
    [TestCase("..x...", "CCFFFF")]
    public void ItCanJumpJustAfterALedge(string presses, string states)
    {
        (_floor, _body.IsOnFloor) = (-100, false);
        Equal(Run(presses), states);
    }

    [TestCase("x.............x.....", "JJJJFFFFFFFFFFFFJJJJ")]
    [TestCase("x.....x.............", "JJJJFFFFFFFFFFFFGGGG")]
    public void OnlyAPressJustBeforeLandingCounts(string presses, string states) =>
        Equal(Run(presses), states);

    [Test]
    public void OnlyACeilingEndsAJump()
    {
        Run("x");
        Collide(1, 0);
        Equal(Run("."), "J");
        Collide(0, -1);
        Equal(Run("."), "F");
    }

    [Test]
    public void AStunHasGravityButNoControlAndTheJumpThenGoesOn()
    {
        Input.Axis = 1;
        Equal(Run("x.."), "JJJ");
        _hero.TakeHit(new Platformer.Hit { Knockback = new Vector2(-4, 5), Seconds = 0.2f });
        Equal(Run(".."), "SS");
        Equal((_body.velocity.x, _body.velocity.y), (-4, 1));
        Collide(1, 0);
        Equal(_body.velocity.x, 2);
        Equal(Run("....."), "SJJFF");
    }
}
